import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load, OwnfaceError, train } from "ownface/classic";
import { at } from "../../scripts/lib/shell.mjs";
import { dataSet, needsData, split } from "../support/data.mjs";
import { pattern, patterns } from "../support/synthetic.mjs";

const METHODS = ["eigenfaces", "fisherfaces", "lbph"];
const samples = patterns(6, 4);
const best = async (model, image) => (await model.nearest(image))[0];

test("the opencv preset gives the labels and distances that OpenCV gave", async () => {
  // Few grey levels make flat areas, where rounding decides the LBP code.
  const posterized = (image) => ({ ...image, data: image.data.map((level) => level & 0xf0) });
  const flat = samples.map(({ label, image }) => ({ label, image: posterized(image) }));
  const recorded = JSON.parse(readFileSync(at("tests/fixtures/opencv-answers.json")));
  for (const [method, answers] of Object.entries(recorded)) {
    const model = await train(method, flat, { preset: "opencv" });
    for (const [person, [label, distance]] of answers.entries()) {
      const found = await best(model, posterized(pattern(person, 9)));
      assert.equal(found.label, label);
      assert.ok(Math.abs(found.distance / distance - 1) < 1e-3, `${method}: ${found.distance}, not ${distance}`);
    }
  }
});

test("on ORL, the defaults beat the opencv preset, which has OpenCV's accuracy", needsData, async () => {
  const { train: known, test: probes } = split(dataSet("orl"), 5);
  const correct = async (method, options) => {
    const model = await train(method, known, options);
    const answers = await Promise.all(probes.map(({ image }) => best(model, image)));
    return answers.filter(({ label }, i) => label === probes[i].label).length;
  };
  for (const [method, byOpenCV] of Object.entries({ eigenfaces: 180, fisherfaces: 163, lbph: 184 })) {
    assert.ok(Math.abs((await correct(method, { preset: "opencv" })) - byOpenCV) <= 2, method);
    assert.ok((await correct(method, {})) > byOpenCV + 2, method);
  }
});

for (const method of METHODS) {
  test(`${method} ranks labels, and answers alike after save and load`, async () => {
    const stages = new Set();
    const model = await train(method, samples, { onProgress: ({ stage }) => stages.add(stage) });
    assert.ok(stages.has("images") && stages.has("samples"));
    const ranked = await model.nearest(pattern(3, 9), Number.POSITIVE_INFINITY);
    assert.equal(new Set(ranked.map(({ label }) => label)).size, 6);
    assert.equal(ranked[0].label, "p3");
    assert.ok(ranked.every(({ distance }, i) => i === 0 || distance >= ranked[i - 1].distance));
    assert.equal(Math.min(...(await model.distances(pattern(3, 9)))), ranked[0].distance);
    assert.deepEqual(await (await load(await model.save())).nearest(pattern(3, 9), 6), ranked);
    assert.ok((await best(model, samples[5].image)).distance < 1e-3 * ranked[1].distance);
  });

  test(`${method} takes and drops a person without retraining`, async () => {
    const model = await train(method, samples);
    await model.add([{ label: "new", image: pattern(20, 0) }]);
    assert.equal((await best(model, pattern(20, 1))).label, "new");
    assert.equal(await model.remove("p0"), 4);
    assert.deepEqual(model.info.labels, ["p1", "p2", "p3", "p4", "p5", "new"]);
    assert.equal((await best(model, pattern(4, 9))).label, "p4");
  });

  test(`${method} saved in format 1 still opens`, async () => {
    const model = await load(readFileSync(at(`tests/fixtures/golden/model-1-${method}.bin`)));
    for (const person of [0, 1, 2, 3])
      assert.equal((await best(model, pattern(person, 9, 20, 24))).label, `p${person}`);
  });
}

test("grey, RGB, RGBA and PGM give one answer", async () => {
  const model = await train("lbph", samples);
  const { data, width, height } = pattern(2, 9);
  const spread = (channels) =>
    Uint8ClampedArray.from({ length: data.length * channels }, (_, i) => data[Math.floor(i / channels)]);
  const pgm = Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data]);
  const expected = await model.nearest({ data, width, height }, 3);
  for (const image of [{ data: spread(3), width, height }, { data: spread(4), width, height }, pgm, new Blob([pgm])]) {
    assert.deepEqual(await model.nearest(image, 3), expected);
  }
});

test("the textbook LBPH vector has 16,384 values, and every distance finds the person", async () => {
  for (const distance of ["chi-square", "euclidean", "absolute", "intersection", "cosine"]) {
    const model = await train("lbph", samples, { operator: "plain", bins: "full", grid: [8, 8], distance });
    assert.equal((await model.features(pattern(1, 9))).length, 16_384);
    assert.equal((await best(model, pattern(1, 9))).label, "p1");
    assert.equal((await model.lbpImage(pattern(1, 9))).width, 38);
  }
});

test("eigenfaces give their basis, and redraw a face better with more components", async () => {
  for (const preset of ["opencv", "tuned"]) {
    const model = await train("eigenfaces", samples, { preset, size: { width: 40, height: 48 } });
    const { mean, vectors, eigenvalues, totalVariance } = await model.basis();
    assert.deepEqual([mean.length, vectors.length, vectors[22].length], [40 * 48, 23, 40 * 48]);
    assert.ok(Math.abs(eigenvalues.reduce((sum, value) => sum + value) / totalVariance - 1) < 1e-3);
    const { image } = samples[7];
    const features = await model.features(image);
    const error = async (count) => {
      const { data } = await model.reconstruct(features.subarray(0, count));
      return Math.max(...Array.from(data, (level, i) => Math.abs(level - image.data[i])));
    };
    assert.ok((await error(23)) <= 1 && (await error(1)) > 10);
  }
  assert.equal((await train("eigenfaces", samples, { variance: 0.95 })).info.components, 5);
  assert.equal((await (await train("fisherfaces", samples)).basis()).vectors.length, 5);
});

test("errors name the cause, and the model still works", async () => {
  const model = await train("lbph", samples);
  const saved = await model.save();
  const turned = { label: "odd", image: pattern(0, 0, 48, 40) };
  const cases = [
    [() => train("eigen", samples), "bad-option", /eigenfaces/],
    [() => train("lbph", samples, { raduis: 2 }), "bad-option", /raduis.*radius/],
    [() => train("lbph", samples, { radius: "2" }), "bad-option", /radius/],
    [() => train("eigenfaces", samples, { components: -1 }), "bad-option", /components/],
    [() => train("lbph", [{ label: 7, image: pattern(0, 0) }]), "bad-option", /Sample 0.*string/],
    [() => train("lbph", []), "bad-samples", /no samples/],
    [() => train("fisherfaces", patterns(1, 4)), "bad-samples", /lbph/],
    [() => train("eigenfaces", [...samples, turned]), "bad-image", /Sample 24 \("odd"\).*48x40.*40x48/],
    [() => train("lbph", Array(50_001).fill(samples[0])), "too-large", /50000/],
    [() => model.add([samples[0], turned]), "bad-image", /Sample 1/],
    [() => model.nearest(turned.image), "bad-image", /48x40/],
    [() => model.nearest(pattern(0, 0), 0), "bad-option", /`k`/],
    [() => model.basis(), "bad-option", /eigenfaces/],
    [() => load(saved.subarray(0, -9)), "bad-model", /cut short/],
    [() => load("model.bin"), "bad-option", /Uint8Array/],
  ];
  for (const [call, code, message] of cases) {
    await assert.rejects(call, OwnfaceError);
    await assert.rejects(call, { code, message });
  }
  assert.deepEqual(await model.save(), saved);
  await model.dispose();
  await assert.rejects(model.nearest(pattern(0, 0)), { code: "disposed" });
});

test("cancelling one training leaves other models alone", async () => {
  const [model, controller] = [await train("lbph", samples), new AbortController()];
  const onProgress = ({ stage }) => stage === "pca" && controller.abort();
  await assert.rejects(train("eigenfaces", samples, { signal: controller.signal, onProgress }), { code: "cancelled" });
  assert.equal((await best(model, pattern(2, 9))).label, "p2");
});
