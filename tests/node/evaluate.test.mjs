import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, evaluate, load, train } from "ownface/classic";
import { pgm } from "../support/cli.mjs";
import { dataSet, needsData, split } from "../support/data.mjs";
import { pattern, patterns, seeded } from "../support/synthetic.mjs";

const withoutTimes = (result) =>
  JSON.parse(JSON.stringify(result), (key, value) => (key === "trainMs" || key === "matchMs" ? 0 : value));

test("the same seed gives the same plain data, with progress to the end", async () => {
  const steps = [];
  const options = { seed: 3, openSet: true, sweeps: true };
  const result = await evaluate(patterns(5, 4), { ...options, onProgress: (step) => steps.push(step) });
  assert.deepEqual(
    result.methods.map(({ method, accuracy, byComponents }) => [method, accuracy, byComponents.at(-1)?.value]),
    [
      ["eigenfaces", 1, 15],
      ["fisherfaces", 1, 4],
      ["lbph", 1, undefined],
    ],
  );
  assert.ok(result.methods.every(({ openSet, trainMs }) => openSet.impostors === 20 && trainMs > 0));
  assert.deepEqual(JSON.parse(JSON.stringify(result)), result);
  assert.deepEqual(withoutTimes(await evaluate(patterns(5, 4), options)), withoutTimes(result));
  assert.equal(steps.at(-1).done, steps.at(-1).total);
});

test("labels that mean nothing score at chance, even when every image is there twice", async () => {
  const random = seeded(1);
  const noise = () => ({ data: Uint8Array.from({ length: 400 }, () => 256 * random()), width: 20, height: 20 });
  const samples = Array.from({ length: 80 }, (_, i) => ({ label: `p${i % 10}`, image: noise() }));
  const { methods, duplicates, images } = await evaluate([...samples, ...samples]);
  assert.deepEqual([images, duplicates.length, duplicates[1]], [80, 80, [1, 81]]);
  for (const { method, accuracy } of methods) assert.ok(accuracy < 0.25, `${method}: ${accuracy}`);
});

test("an unreadable image is an error, or is listed while positions keep their meaning", async () => {
  const samples = patterns(3, 3);
  samples[1].image = new TextEncoder().encode("<html>");
  samples[8].image = pattern(0, 7);
  await assert.rejects(evaluate(samples), { code: "bad-image", message: /^Sample 1 \("p0"\)/ });
  await assert.rejects(evaluate(samples.slice(1, 3), { skipUnreadable: true }), { message: /1 unreadable.*Sample 0/ });
  const result = await evaluate(samples, { methods: ["lbph"], test: [1, 2, 8], skipUnreadable: true });
  assert.deepEqual(
    result.unreadable.map(({ sample }) => sample),
    [1],
  );
  assert.deepEqual([result.methods[0].tests, result.methods[0].mistakes], [2, [{ sample: 8, predicted: "p0" }]]);
});

test("descriptors need no images, and a missing one counts as an error", async () => {
  const samples = [..."aaabbb"].map((label) => ({ label }));
  const descriptors = [[9, 1], [9, 2], null, [1, 9], [2, 9], null];
  const { methods, duplicates } = await evaluate(samples, { methods: [{ name: "mine", descriptors }], first: 1 });
  assert.deepEqual([methods[0].method, methods[0].accuracy, duplicates], ["mine", 0.5, []]);
});

test("pairs are judged by methods fitted on the other images", async () => {
  const samples = patterns(12, 4);
  const pairs = Array.from({ length: 20 }, (_, i) => [
    [i, i ^ 1],
    [i, (i + 4) % 20],
  ]).flat();
  const { methods } = await evaluate(samples, { pairs });
  for (const { accuracy, tests } of methods) assert.ok(tests === 40 && accuracy > 0.9);
  await assert.rejects(evaluate(samples.slice(0, 20), { pairs }), {
    message: /^eigenfaces: .*every image is in a pair/,
  });
  assert.equal((await evaluate(samples.slice(0, 20), { pairs, methods: ["lbph"] })).methods[0].accuracy, 1);
});

test("a timer can cancel it", async () => {
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === "trials" && setTimeout(() => controller.abort());
  const running = evaluate(patterns(20, 5), { random: 3, repeats: 1000, signal: controller.signal, onProgress });
  await assert.rejects(running, { code: "cancelled" });
});

test("mistakes in the call are named before any trial runs", async () => {
  const samples = patterns(2, 3);
  const onProgress = ({ stage }) => stages.add(stage);
  const stages = new Set();
  for (const [options, message] of [
    [{ fold: 3 }, /no option `fold`/],
    [{ folds: -1 }, /`folds`/],
    [{ methods: [{ name: "mine", descriptors: Array(6).fill([7n]) }] }, /finite numbers/],
    [{ methods: [] }, /`methods`/],
    [{ methods: ["lbph", "eigen"] }, /^eigen: .*eigenfaces/],
    [{ methods: [{ method: "lbph", classifier: { kind: "svm", c: 0 } }] }, /classifier\.c/],
    [{ methods: [{ name: "mine", descriptors: [[1]] }] }, /each of the 6 samples/],
  ]) {
    await assert.rejects(evaluate(samples, { ...options, onProgress }), { code: "bad-option", message });
  }
  const sideways = [...samples, { label: "p0", image: pattern(0, 9, 48, 30) }];
  await assert.rejects(evaluate(sideways, { onProgress }), { code: "bad-image", message: /Sample 6/ });
  assert.ok(!stages.has("trials"));
});

for (const classifier of ["svm", { kind: "svm", kernel: "rbf" }, "forest", { k: 3 }]) {
  test(`the classifier ${JSON.stringify(classifier)} is saved with its model`, async () => {
    for (const method of ["eigenfaces", "hog"]) {
      const model = await train(method, patterns(5, 4), { classifier });
      const ranking = await model.nearest(pattern(3, 9), 5);
      assert.equal(ranking[0].label, "p3");
      assert.deepEqual(await (await load(await model.save())).nearest(pattern(3, 9), 5), ranking);
    }
  });
}

test("a model refuses arguments of the wrong kind", async () => {
  const model = await train("eigenfaces", patterns(2, 2));
  for (const call of [model.add([], null), model.add([], { onProgress: 7 }), model.reconstruct([7n])]) {
    await assert.rejects(call, { code: "bad-option" });
  }
});

test("decode gives a file's pixels, halved on request", async () => {
  const image = pattern(1, 1);
  assert.deepEqual(await decode(pgm(image)), { ...image, scale: 1 });
  const { width, height, scale } = await decode(pgm(image), { maxSide: 30 });
  assert.deepEqual([width, height, scale], [20, 24, 2]);
  await assert.rejects(decode(image, { maxSide: 0 }), { code: "bad-option" });
});

test("on ORL, its mistakes are those of train and nearest", needsData, async () => {
  const samples = dataSet("orl");
  const halves = split(samples, 5);
  for (const options of [{ preset: "opencv" }, { classifier: "svm" }]) {
    const model = await train("eigenfaces", halves.train, options);
    const expected = [];
    for (const probe of halves.test) {
      const [{ label }] = await model.nearest(probe.image);
      if (label !== probe.label) expected.push({ sample: samples.indexOf(probe), predicted: label });
    }
    const { methods } = await evaluate(samples, { methods: [{ method: "eigenfaces", ...options }], first: 5 });
    assert.ok(expected.length > 0);
    assert.deepEqual(methods[0].mistakes, expected);
    assert.equal(methods[0].modelBytes, (await model.save()).length);
  }
});

test("LBP then Fisher reaches 99% on ORL", needsData, async () => {
  const options = { methods: [{ method: "fisherfaces", features: "lbp" }], random: 5 };
  assert.ok((await evaluate(dataSet("orl"), options)).methods[0].accuracy >= 0.99);
});
