// Whatever `ownface/classic` and `ownface/opencv` are given, they answer or refuse clearly, and go on working.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { decode, evaluate, load, train } from "ownface/classic";
import { fromOpenCV, toOpenCV } from "ownface/opencv";
import { at } from "../../scripts/lib/shell.mjs";
import {
  check,
  classifier,
  junk,
  mostly,
  oddImage,
  oneOf,
  runOptions,
  settle,
  someOf,
  upTo,
} from "../support/arbitrary.mjs";
import { checksummed } from "../support/gallery-file.mjs";
import { pattern, patterns } from "../support/synthetic.mjs";

const method = oneOf("eigenfaces", "fisherfaces", "lbph", "hog");
const flag = oneOf(true, false);
const size = mostly(fc.record({ width: upTo(40), height: upTo(40) }));
const image = fc.oneof(
  fc.nat(3).map((person) => pattern(person, 9)),
  oddImage,
);
const label = oneOf("p0", "p1", "p2", "__proto__");
const soundSamples = fc.tuple(fc.nat(3), fc.nat(3)).map(([people, takes]) => patterns(people, takes));
const samples = fc.oneof(
  { weight: 3, arbitrary: soundSamples },
  mostly(fc.array(mostly(fc.record({ label, image })), { maxLength: 3 })),
);
const settings = {
  preset: oneOf("tuned", "opencv"),
  lighting: oneOf("none", "equalize", "normalize"),
  size,
  features: oneOf("pixels", "lbp", "hog", "hog+lbp"),
  squareRoot: flag,
  distance: oneOf("chi-square", "euclidean", "absolute", "intersection", "cosine"),
  augment: flag,
  classifier,
  components: upTo(9),
  variance: oneOf(0.01, 0.9),
  drop: upTo(9),
  whiten: flag,
  shrinkage: oneOf(0, 1e-9, 9),
  operator: oneOf("plain", "circular"),
  radius: oneOf(0.3, 1.5, 9),
  neighbors: upTo(10),
  bins: oneOf("full", "uniform"),
  grid: mostly(fc.tuple(upTo(9), upTo(9))),
  hog: someOf({ grid: upTo(9), orientations: upTo(9), signed: flag, block: upTo(4) }),
};

// It shares its engine with the models that the tests make.
const bystander = await train("lbph", patterns(3, 1));
const assertEngineWorks = async () => assert.equal((await bystander.nearest(pattern(1, 9)))[0].label, "p1");

test("training on anything gives a model that answers, or a clear error", async () => {
  let trained = 0;
  await check(400, method, samples, someOf({ ...settings, ...runOptions }), async (...args) => {
    const { value: model } = await settle(() => train(...args));
    if (model) {
      trained++;
      const answer = await settle(() => model.nearest(pattern(0, 0), 3));
      const copy = await load(await model.save());
      assert.deepEqual(await settle(() => copy.nearest(pattern(0, 0), 3)), answer);
      await Promise.all([model.dispose(), copy.dispose()]);
    }
    await assertEngineWorks();
  });
  assert.ok(trained > 20, `only ${trained} models were trained`);
});

const CALLS = {
  nearest: [image, upTo(5)],
  distances: [image],
  features: [image],
  lbpImage: [image],
  reconstruct: [mostly(fc.array(upTo(5), { maxLength: 3 }))],
  basis: [],
  add: [samples, someOf({ onProgress: runOptions.onProgress })],
  remove: [label],
  save: [],
  dispose: [],
};
const call = fc.oneof(...Object.entries(CALLS).map(([name, args]) => fc.tuple(fc.constant(name), fc.tuple(...args))));

test("a model answers overlapping calls as it does the same calls in turn", async () => {
  const kind = fc.constantFrom("eigenfaces", "fisherfaces", "lbph");
  const ranker = fc.constantFrom("nearest", "svm", { kind: "forest", trees: 3 });
  await check(60, kind, ranker, fc.array(call, { minLength: 3, maxLength: 10 }), async (kind, classifier, calls) => {
    const make = () => train(kind, patterns(3, 2), { classifier });
    const [one, other] = [await make(), await make()];
    const inTurn = [];
    for (const [name, args] of calls) inTurn.push(await settle(() => one[name](...args)));
    assert.deepEqual(await Promise.all(calls.map(([name, args]) => settle(() => other[name](...args)))), inTurn);
    await Promise.all([one.dispose(), other.dispose()]);
    assert.equal((await settle(() => one.save())).code, "disposed");
    await assertEngineWorks();
  });
});

test("an evaluation under any protocol gives plain data, or a clear error", async () => {
  const positions = mostly(fc.array(upTo(9), { maxLength: 3 }));
  const descriptors = mostly(
    fc.array(mostly(fc.array(upTo(3), { minLength: 2, maxLength: 2 })), { minLength: 9, maxLength: 9 }),
  );
  const contender = fc.oneof(
    method,
    fc.record({ method, components: upTo(3) }),
    fc.record({ name: oneOf("own"), descriptors }),
  );
  const protocol = someOf({
    folds: upTo(4),
    leaveOneOut: flag,
    first: upTo(4),
    random: upTo(4),
    test: positions,
    pairs: mostly(fc.array(fc.tuple(upTo(9), upTo(9)), { maxLength: 3 })),
    repeats: upTo(3),
    seed: upTo(3),
    openSet: flag,
    componentCounts: positions,
    trainingSizes: positions,
    skipUnreadable: flag,
    ...runOptions,
  });
  const given = fc.oneof({ weight: 3, arbitrary: fc.constant(patterns(3, 3, 20, 24)) }, samples);
  await check(150, given, protocol, mostly(fc.tuple(contender)), async (samples, protocol, methods) => {
    const { value } = await settle(() =>
      evaluate(samples, protocol instanceof Object ? { ...protocol, methods } : protocol),
    );
    if (value) assert.deepEqual(JSON.parse(JSON.stringify(value)), value);
  });
});

test("the calls on files answer, or give a clear error", async () => {
  const theirs = readFileSync(at("tests/fixtures/opencv/lbph-4.yml"));
  const ours = await train("lbph", patterns(2, 1), { preset: "opencv", grid: [1, 1] });
  const calls = [
    [decode, image, someOf({ maxSide: upTo(50), ...runOptions })],
    [load, oneOf(await ours.save(), theirs), someOf(runOptions)],
    [fromOpenCV, oneOf(theirs), someOf({ size, numericLabels: flag, ...runOptions })],
    [toOpenCV, oneOf(ours, bystander), someOf({ format: oneOf("yaml", "xml"), threshold: junk, ...runOptions })],
  ];
  const any = fc.oneof(...calls.map(([call, ...args]) => fc.tuple(fc.constant(call), ...args)));
  await check(200, any, async ([call, ...args]) => {
    await settle(() => call(...args));
    await assertEngineWorks();
  });
});

test("an argument that throws when it is read does not take other models with it", async () => {
  const image = Object.defineProperty({}, "data", { get: () => assert.fail("revoked") });
  await assert.rejects(train("lbph", [{ label: "p0", image }]), { code: "bad-option", message: /revoked/ });
  await assertEngineWorks();
});

// tests/readers does the same natively. Here a length has 32 bits, and an overflow wraps.
test("a model whose settings or lengths were changed is refused, or works", async () => {
  const tiny = { size: { width: 4, height: 4 }, grid: [1, 1], radius: 1, neighbors: 4, augment: false };
  const recipes = [
    ["eigenfaces", "svm"],
    ["fisherfaces", { kind: "forest", trees: 2 }],
    ["lbph", "nearest"],
  ];
  const save = async ([method, classifier]) => (await train(method, patterns(2, 2), { ...tiny, classifier })).save();
  const files = fc.constantFrom(...(await Promise.all(recipes.map(save))));
  const varint = fc
    .tuple(fc.nat(4), fc.constantFrom(0x80, 0xff), fc.nat(15))
    .map(([length, fill, last]) => [...Array(length).fill(fill), last]);
  let loaded = 0;
  await check(600, files, fc.nat(), varint, async (file, place, bytes) => {
    const body = [...file.subarray(0, -4)];
    body.splice(10 + (place % (body.length - 10)), 1, ...bytes);
    const { value: model } = await settle(() => load(checksummed(Buffer.from(body))));
    if (!model) return;
    loaded++;
    await settle(() => model.nearest(pattern(0, 0)));
    await model.dispose();
  });
  assert.ok(loaded > 20, `only ${loaded} changed files loaded`);
});

test("cancelling at any step rejects the call, and no progress follows", async () => {
  const work = fc.constantFrom(
    (options) => train("fisherfaces", patterns(4, 3, 20, 24), options),
    (options) => evaluate(patterns(4, 3, 20, 24), { ...options, methods: ["lbph"], folds: 2 }),
  );
  await check(30, work, fc.integer({ min: 1, max: 12 }), async (work, step) => {
    const controller = new AbortController();
    let steps = 0;
    const onProgress = () => ++steps === step && controller.abort();
    const { code } = await settle(() => work({ signal: controller.signal, onProgress }));
    await assertEngineWorks();
    assert.equal(code, controller.signal.aborted ? "cancelled" : undefined);
    assert.ok(steps <= step);
  });
});
