import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { openAsBlob, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { createRecognizer } from "ownface";
import { train } from "ownface/classic";
import { readPixels } from "../../benches/support/images.mjs";
import { root } from "../../scripts/lib/shell.mjs";
import { dataSet, needsData, shared, split } from "../support/data.mjs";
import { turned } from "../support/film.mjs";
import { seeded } from "../support/synthetic.mjs";
import { overlap } from "../support/transform.mjs";

const faces = await createRecognizer({ workers: 2 });
after(() => faces.dispose());

const blank = { data: new Uint8Array(64), width: 8, height: 8 };
const YUNET = { preset: "yunet", source: shared("models/face_detection_yunet_2023mar.onnx") };

async function collect(outcomes) {
  const all = [];
  for await (const outcome of outcomes) all[outcome.index] = outcome;
  return all;
}

test("describeAll gives what describe does, and a bad file does not end it", needsData, async () => {
  const [path, progress] = [shared("inputs/plain.jpg"), []];
  const files = [path, "no/such.jpg", await openAsBlob(path), blank, Buffer.from("<html>"), 7];
  const all = await collect(
    faces.describeAll(files, { onProgress: ({ done, total }) => progress.push([done, total]) }),
  );
  const told = all.map(({ faces, error }) => error?.code ?? faces.length);
  assert.deepEqual(told, [1, "bad-image", 1, 0, "bad-image", "bad-image"]);
  assert.deepEqual(all[0].faces, await faces.describe(path));
  assert.deepEqual([progress.length, progress.at(-1)], [6, [6, 6]]);
});

test("describeAll uses the model of a saved gallery, in workers or in place", needsData, async () => {
  const maker = await createRecognizer({ method: "lbph" });
  const gallery = await maker.save({ plain: true });
  for (const worker of [undefined, true, false]) {
    const reopened = await createRecognizer({ gallery, worker });
    const [{ faces: found }] = await collect(reopened.describeAll([shared("inputs/plain.jpg")]));
    assert.ok((await maker.compare(found[0], shared("inputs/plain.jpg"))).match);
    await reopened.dispose();
  }
  await maker.dispose();
});

test("describeAll takes files only as it needs them, and stops when told", async () => {
  let [taken, closed] = [0, 0];
  function* endless() {
    try {
      for (; ; taken++) yield blank;
    } finally {
      closed++;
    }
  }
  let done = 0;
  for await (const _ of faces.describeAll(endless())) if (++done === 20) break;
  assert.ok(taken <= 22, `${taken}`);
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(collect(faces.describeAll(endless(), options)), { code: "cancelled" });
  assert.equal(closed, 2);
  for (const [files, options] of [["a.jpg"], [blank], [[blank], { minFace: 2 }], [[blank], { minface: 1 }]]) {
    await assert.rejects(collect(faces.describeAll(files, options)), { code: "bad-option" });
  }
  await assert.rejects(createRecognizer({ workers: 0 }), { code: "bad-option" });
});

test("group sorts real photos by person, keeps corrections, and keeps earlier groups", needsData, async () => {
  const samples = split(dataSet("caltech"), 4).train;
  const outcomes = await collect(
    faces.describeAll(
      samples.map(({ image }) => image),
      { face: "largest" },
    ),
  );
  const photos = outcomes.map(({ faces }) => faces);
  const labelsOf = (groups) =>
    groups.map((group) => [...new Set(group.map(({ photo }) => samples[photo].label))].join());
  const groups = await faces.group(photos);
  assert.deepEqual(labelsOf(groups).sort(), [...new Set(samples.map(({ label }) => label))]);
  assert.deepEqual(await faces.group(photos, { signal: new AbortController().signal }), groups);

  const at = (photo) => ({ photo, face: 0 });
  const corrections = { together: [[at(0), at(4)]], apart: [[at(8), at(9)]] };
  const earlier = await faces.group(photos.slice(0, 10), corrections);
  const groupOf = (all, photo) => all.findIndex((group) => group.some((place) => place.photo === photo));
  for (const result of [earlier, await faces.group(photos, { groups: earlier })]) {
    assert.equal(groupOf(result, 0), groupOf(result, 4));
    assert.notEqual(groupOf(result, 8), groupOf(result, 9));
  }
  assert.deepEqual(await faces.group([undefined, [], photos[0]]), [[at(2)]]);
});

test("group refuses what is not described, and can be cancelled", needsData, async () => {
  const found = await faces.describe(shared("inputs/plain.jpg"));
  await assert.rejects(faces.group([found, [{ template: "x" }]]), { code: "bad-template", message: /^Photo 1/ });
  await assert.rejects(faces.group([[blank]]), { code: "bad-template" });
  await assert.rejects(faces.group(found), { code: "bad-option" });
  await assert.rejects(faces.group([found], { apart: [[{ photo: 1, face: 0 }]] }), { code: "bad-option" });
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(faces.group(Array(20_000).fill(found), options), { code: "cancelled" });
  assert.deepEqual(await faces.group([found]), [[{ photo: 0, face: 0 }]]);
});

test("YuNet finds small faces, and a face that the mesh cannot fit matches nobody", needsData, async () => {
  const yunet = await createRecognizer({ detector: YUNET });
  const labels = readFileSync(shared("data/wider/faces.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  const counts = { ours: 0, yunet: 0, unfitted: 0 };
  for (const { file, boxes_xywh } of labels.slice(0, 12)) {
    const [photo, boxes] = [readPixels(shared("data/wider", file)), boxes_xywh];
    const hits = (found) =>
      boxes.filter(([x, y, width, height]) => found.some(({ box }) => overlap(box, { x, y, width, height }) > 0.3));
    const found = await yunet.describe(photo);
    counts.ours += hits(await faces.detect(photo)).length;
    counts.yunet += hits(found).length;
    for (const face of found.filter(({ quality }) => quality.flaws.includes("unfitted"))) {
      counts.unfitted++;
      assert.equal((await yunet.compare(face, face, { falseMatchRate: 0.5 })).match, false);
      await assert.rejects(yunet.enroll("Ada", face), { code: "no-face", message: /unfitted/ });
    }
  }
  assert.ok(counts.yunet > counts.ours && counts.unfitted > 0, JSON.stringify(counts));
  assert.equal((await yunet.detect(turned("01", 1, 90))).length, 1);
  await yunet.dispose();

  const other = shared("models/mobileface_v2.onnx");
  for (const source of [other, readFileSync(YUNET.source).subarray(0, 100_000), "no/such.onnx"]) {
    await assert.rejects(createRecognizer({ detector: { ...YUNET, source } }), {
      code: "bad-model",
      message: /model yunet/,
    });
  }
  await assert.rejects(createRecognizer({ detector: { ...YUNET, preset: "other" } }), { code: "bad-option" });
});

test("a timer can cancel training in Node", async () => {
  const [random, size] = [seeded(1), { width: 100, height: 100 }];
  const noise = Uint8Array.from({ length: 20_000 }, () => 256 * random());
  const sample = (_, index) => ({
    label: `${index % 500}`,
    image: { ...size, data: noise.subarray(index, index + 10_000) },
  });
  const samples = Array.from({ length: 8000 }, sample);
  const controller = new AbortController();
  const onProgress = () => setTimeout(() => controller.abort());
  await assert.rejects(train("fisherfaces", samples, { signal: controller.signal, onProgress }), { code: "cancelled" });
});

test("a worker that is idle lets the program end", () => {
  const program = `const faces = await (await import("ownface")).createRecognizer({ worker: true });
    console.log(await faces.detect({ data: new Uint8Array(1), width: 1, height: 1 }));`;
  const options = { cwd: root, encoding: "utf8", timeout: 120_000 };
  assert.equal(execFileSync(process.execPath, ["--input-type=module", "-e", program], options), "[]\n");
});
