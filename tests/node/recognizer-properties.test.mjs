// Whatever a recognizer is given, it answers or refuses clearly, and goes on working.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { createRecognizer, eraseStore, openCamera } from "ownface";
import { decode } from "ownface/classic";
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
import { needsData, shared } from "../support/data.mjs";
import { randomDescriptor, templateOf } from "../support/gallery-file.mjs";
import { pattern } from "../support/synthetic.mjs";

const PHOTOS = needsData.skip ? [] : ["p01/image_0001", "p01/image_0002", "p02/image_0022"];
const photos = await Promise.all(PHOTOS.map((name) => decode(shared("data/caltech", `${name}.jpg`), { maxSide: 200 })));
const blank = pattern(0, 0);
const empty = await (await createRecognizer()).save({ plain: true });

const { template } = templateOf("compact-1", randomDescriptor(128, 1));
const described = fc.record({ template: oneOf(template, template.slice(0, -9), "x".repeat(50_000)) });
const image = fc.oneof({ weight: 2, arbitrary: fc.constantFrom(...photos, blank) }, oddImage, described);
const name = oneOf("Ada", "Ada", "__proto__", " ", "x".repeat(2000));
const query = { falseMatchRate: oneOf(1e-12, 1e-4, 0.9), minFace: oneOf(0.001, 0.3, 1) };
const box = mostly(fc.record({ x: upTo(99), y: upTo(99), width: upTo(99), height: upTo(99) }));
const subject = someOf({ ...query, face: fc.oneof(box, oneOf("central"), fc.array(box, { maxLength: 2 })) });
const listing = someOf({ ...query, face: oneOf("largest"), landmarks: oneOf(true) });
const secret = {
  key: oneOf(new Uint8Array(32)),
  passphrase: junk.filter((value) => !(typeof value === "string" && value)),
};
const attempt = someOf({
  challenges: mostly(fc.array(oneOf("blink", "turn-left"), { maxLength: 2 })),
  count: upTo(3),
  timeout: oneOf(60_000),
  falseMatchRate: query.falseMatchRate,
  onPrompt: runOptions.onProgress,
  signal: runOptions.signal,
});
const images = mostly(fc.array(image, { maxLength: 2 }));

const CALLS = {
  detect: [image, listing],
  align: [image, listing],
  describe: [image, listing],
  identify: [image, listing],
  enroll: [name, fc.oneof(image, images), subject],
  verify: [name, image, subject],
  compare: [image, image, subject],
  names: [],
  people: [],
  samples: [name],
  rename: [name, name],
  merge: [name, name],
  setData: [name, junk],
  removeSample: [oneOf("0123456789abcdef")],
  forget: [name],
  erase: [],
  save: [someOf({ ...secret, plain: oneOf(true) })],
  import: [
    oneOf(empty, empty.subarray(0, 20)),
    someOf({ ...secret, force: oneOf(true), rename: oneOf({ Ada: "Eve" }) }),
  ],
  dispose: [],
};
const callOf = (calls) =>
  fc.oneof(...Object.entries(calls).map(([name, args]) => fc.tuple(fc.constant(name), fc.tuple(...args))));

async function withAda(options) {
  const faces = await createRecognizer(options);
  if (photos.length) await faces.enroll("Ada", photos[0]);
  return faces;
}

test("any options give a recognizer that works, or a clear error", async () => {
  const row = fc.record({ samples: upTo(2), thresholds: mostly(fc.tuple(oneOf(0.5), oneOf(0.4))) });
  const options = someOf({
    ...query,
    ...secret,
    ...runOptions,
    method: oneOf("fisher-lbp", "lbph", "eigenfaces", "fisherfaces", "neural"),
    classifier,
    keepPictures: oneOf(true),
    threshold: oneOf(0.4),
    curve: mostly(fc.record({ rates: mostly(fc.tuple(oneOf(1e-3), oneOf(1e-4))), rows: mostly(fc.tuple(row)) })),
    model: someOf({
      preset: oneOf("sface", "fisher-lbp", "compact"),
      source: oneOf("missing.onnx", empty),
      size: upTo(200),
    }),
    gallery: oneOf(empty),
    store: oneOf("people"),
    assets: junk,
  });
  await check(80, options, async (options) => {
    const { value: faces } = await settle(() => createRecognizer(options));
    if (faces) assert.deepEqual(await faces.identify(blank, { minFace: 0.5 }), []);
    await faces?.dispose();
  });
});

test("after any call, the next one works, and a refused call has changed nobody", async () => {
  const faces = await withAda();
  const { dispose: _dispose, erase: _erase, forget: _forget, ...calls } = CALLS;
  await check(500, callOf({ ...calls, unlock: [name, images, attempt] }), async ([call, args]) => {
    const before = await faces.people();
    const { code } = await settle(() => faces[call](...args));
    const after = await faces.people();
    if (code || !["enroll", "rename", "merge", "setData"].includes(call)) assert.deepEqual(after, before);
  });
});

test("overlapping calls are answered as the same calls are in turn, before and after dispose", async () => {
  const method = fc.constantFrom("fisher-lbp", "eigenfaces");
  await check(8, method, fc.array(callOf(CALLS), { minLength: 8, maxLength: 16 }), async (method, calls) => {
    const [one, other] = [await withAda({ method }), await withAda({ method })];
    // Encryption draws random bytes, and so do ids.
    const withoutIds = (value) => JSON.stringify(value, (key, part) => (key === "id" ? undefined : part));
    const outcome = async (faces, [call, args]) => {
      const { value, code } = await settle(() => faces[call](...args));
      return code ?? (call === "save" ? value.length : withoutIds(value));
    };
    const inTurn = [];
    for (const call of calls) inTurn.push(await outcome(one, call));
    assert.deepEqual(await Promise.all(calls.map((call) => outcome(other, call))), inTurn);
    await Promise.all([one.dispose(), other.dispose()]);
    assert.equal((await settle(() => one.detect(blank))).code, "disposed");
  });
});

test("creating can be cancelled at any step", async () => {
  for (const step of [0, 1, 2]) {
    const controller = new AbortController();
    if (step === 0) queueMicrotask(() => controller.abort());
    const onProgress = ({ done }) => done === step && controller.abort();
    assert.equal((await settle(() => createRecognizer({ signal: controller.signal, onProgress }))).code, "cancelled");
  }
});

test("the calls that need a browser are refused clearly in Node", async () => {
  await check(60, fc.constantFrom(openCamera, eraseStore), oneOf("people"), junk, async (call, ...args) => {
    assert.ok((await settle(() => call(...args))).code);
  });
});
