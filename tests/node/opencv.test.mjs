import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { load, train } from "ownface/classic";
import { fromOpenCV, toOpenCV } from "ownface/opencv";
import { pattern, patterns } from "../support/synthetic.mjs";

const fixture = (name) => readFileSync(new URL(`../fixtures/opencv/${name}`, import.meta.url));
const size = { width: 6, height: 8 };

function assertClose(found, expected) {
  assert.equal(found.label, expected.label);
  assert.ok(Math.abs(found.distance / expected.distance - 1) < 1e-3, `${found.distance} is not ${expected.distance}`);
}

for (const version of [4, 5]) {
  const { probes, answers } = JSON.parse(fixture(`answers-${version}.json`));
  for (const [name, expected] of Object.entries(answers)) {
    test(`${name} gives OpenCV's labels and distances`, async () => {
      const model = await fromOpenCV(fixture(name), { size, numericLabels: true });
      for (const [index, [label, distance]] of expected.entries()) {
        const [best] = await model.nearest({ data: Uint8Array.from(probes[index]), ...size });
        assertClose(best, { label: String(label), distance });
      }
    });
  }
}

test("names and the threshold come with the model, which can be saved", async () => {
  const model = await fromOpenCV(new Blob([gzipSync(fixture("fisherfaces-4.xml"))]), { size });
  assert.equal(model.threshold, 5000.5);
  assert.deepEqual((await load(await model.save())).info.labels, ["Zoë \"x\" <a&b>: \\ 'q'", "007", "-20"]);
  assert.equal((await fromOpenCV(fixture("lbph-5.xml"))).threshold, null);
});

test("a written file has the fields of OpenCV's own, in their order", async () => {
  const outline = (bytes) => new TextDecoder().decode(bytes).match(/\w+:|<\/?\w+|opencv-matrix|(?<=dt: |<dt>)\w/g);
  for (const [name, format] of [
    ["eigenfaces-4.yml", "yaml"],
    ["lbph-5.xml", "xml"],
  ]) {
    const model = await fromOpenCV(fixture(name), { size, numericLabels: true });
    const written = outline(await toOpenCV(model, { format })).filter((word) => !word.includes("image_"));
    const upToNames = (words) =>
      words.slice(
        1,
        words.findIndex((word) => word.includes("labelsInfo")),
      );
    const original = outline(fixture(name));
    assert.deepEqual(upToNames(written.slice(written.indexOf(original[1]) - 1)), upToNames(original));
  }
});

for (const method of ["eigenfaces", "fisherfaces", "lbph"]) {
  test(`${method} survives the trip out and back, names and all`, async () => {
    const names = ["=1+1", "007", '<a href="x">: # [y]', "Zoë"];
    const samples = patterns(4, 3).map(({ label, image }) => ({ label: names[label.slice(1)], image }));
    const model = await train(method, samples, { preset: "opencv", augment: true, whiten: true });
    for (const format of ["yaml", "xml"]) {
      const back = await fromOpenCV(await toOpenCV(model, { format, threshold: 80 }));
      assert.deepEqual([back.info.method, back.info.labels, back.threshold], [method, names, 80]);
      const [found, expected] = [await back.nearest(pattern(2, 9), 2), await model.nearest(pattern(2, 9), 2)];
      assertClose(found[0], expected[0]);
      assertClose(found[1], expected[1]);
    }
  });
}

test("a model that OpenCV would answer differently with is not written", async () => {
  for (const [method, options, cause] of [
    ["lbph", { preset: "tuned" }, /LBP/],
    ["lbph", { radius: 1.5 }, /LBP/],
    ["lbph", { size: { width: 30, height: 36 } }, /resized/],
    ["eigenfaces", { lighting: "equalize" }, /lighting/],
    ["eigenfaces", { squareRoot: true }, /grey levels/],
    ["eigenfaces", { classifier: "svm" }, /classifier/],
    ["fisherfaces", { distance: "cosine" }, /distance/],
    ["fisherfaces", { features: "lbp" }, /features/],
    ["hog", {}, /HOG/],
  ]) {
    const model = await train(method, patterns(3, 3), { preset: "opencv", ...options });
    await assert.rejects(toOpenCV(model), { code: "bad-model", message: cause });
  }
});

test("bad files and arguments get a named error", async () => {
  const file = fixture("eigenfaces-4.yml");
  await assert.rejects(fromOpenCV(file), { code: "bad-option", message: /`size`, which may be 6x8/ });
  await assert.rejects(fromOpenCV(file, { size: { width: 9, height: 9 } }), { message: /48 pixels/ });
  await assert.rejects(fromOpenCV(file.subarray(0, 3000), { size }), { code: "bad-model" });
  await assert.rejects(fromOpenCV(gzipSync(file).subarray(0, 900), { size }), { code: "bad-model" });
  await assert.rejects(fromOpenCV("model.yml"), { code: "bad-option", message: /Blob, must be a Uint8Array/ });
  await assert.rejects(fromOpenCV(file, { size, signal: AbortSignal.abort() }), { code: "cancelled" });
});
