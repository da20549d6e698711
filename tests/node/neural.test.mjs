import assert from "node:assert/strict";
import { readFileSync, truncateSync } from "node:fs";
import { test } from "node:test";
import { createRecognizer } from "../../dist/node/index.js";
import { at } from "../../scripts/lib/shell.mjs";
import { workspace } from "../support/cli.mjs";
import { needsData, shared } from "../support/data.mjs";

const tiny = (name) => at(`tests/fixtures/networks/tiny-${name}.onnx`);
const own = { source: tiny("inception"), std: 255 };
const sface = { preset: "sface", source: shared("models/face_recognition_sface_2021dec_int8bq.onnx") };
const mobileFace = { source: shared("models/mobileface_v2.onnx") };
const orl = (person, photo) => shared(`data/orl/s${person}/${photo}.pgm`);
const plain = shared("inputs/plain.jpg");
const cosine = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
const idOf = async (model) => (await createRecognizer({ model })).modelId;
const describe = async (model, image = plain) =>
  (await (await createRecognizer({ model })).describe(image))[0].descriptor;

/** The same network in a file with other bytes: a `doc_string` is appended. */
const resaved = (path) => Buffer.concat([readFileSync(path), Uint8Array.of(0x32, 1, 0x41)]);

test("a missing model is an error, and never another method", async () => {
  await assert.rejects(createRecognizer({ model: { preset: "sface" } }), {
    code: "bad-model",
    message: /npx ownface model/,
  });
  await assert.rejects(createRecognizer({ model: {} }), { code: "bad-model" });
  const model = { preset: "sface", source: "no/such.onnx" };
  await assert.rejects(createRecognizer({ model }), { code: "bad-model", message: /no\/such\.onnx/ });
});

test("a file that is cut short, is HTML or has an unknown operator is refused by name", async (t) => {
  const { path, write } = workspace(t);
  const whole = readFileSync(own.source);
  for (const [name, content, cause] of [
    ["cut.onnx", whole.subarray(0, 5000), /cut short/],
    ["empty.onnx", "", /not an ONNX file/],
    ["page.onnx", "<!doctype html>", /HTML/],
    ["tanh.onnx", Buffer.from(whole.toString("latin1").replace("Relu", "Tanh"), "latin1"), /operator Tanh/],
  ]) {
    write(name, content);
    await assert.rejects(createRecognizer({ model: { ...own, source: path(name) } }), (error) => {
      assert.equal(error.code, "bad-model");
      assert.match(error.message, cause);
      return error.message.includes(name) && error.message.includes("whole .onnx") === (name !== "tanh.onnx");
    });
  }
  write("huge.onnx", whole);
  truncateSync(path("huge.onnx"), 400_000_001);
  await assert.rejects(idOf({ ...own, source: path("huge.onnx") }), { code: "too-large", message: /400000000/ });
});

test("options that cannot be meant are refused", async () => {
  const face = [
    [9, 12],
    [22, 12],
    [16, 18],
    [11, 25],
    [21, 25],
  ];
  assert.ok(await idOf({ ...own, template: face }));
  for (const [options, message] of [
    [{ std: undefined }, /does not scale its own input/],
    [{ preset: "sface", size: 32, std: undefined }, /does not scale its own input/],
    [{ std: 0 }, /`model.std`/],
    [{ mean: Number.NaN }, /`model.mean`/],
    [{ mean: [1, 2] }, /a number, or a list of three/],
    [{ standardize: true }, /takes the place/],
    [{ size: 112 }, /32x32/],
    [{ preset: "facenet" }, /160x160/],
    [{ preset: "arcface" }, /sface/],
    [{ precision: "f64" }, /int8/],
    [{ template: face.map((point) => point.map((value) => value / 32)) }, /Give pixels/],
    [{ template: [face[1], face[0], ...face.slice(2)] }, /in this order/],
    [{ scale: 2 }, /no option `scale`/],
  ]) {
    await assert.rejects(idOf({ ...own, ...options }), { code: "bad-option", message }, JSON.stringify(options));
  }
});

test("the id names the weights, the crop and the normalisation, but not the precision or the source", async () => {
  const id = await idOf(own);
  const bytes = readFileSync(own.source);
  for (const same of [{ precision: "f32" }, { precision: "int8" }, { source: bytes }, { std: [255, 255, 255] }]) {
    assert.equal(await idOf({ ...own, ...same }), id);
  }
  assert.deepEqual(bytes, readFileSync(own.source));
  const others = [
    { source: tiny("quantized") },
    { source: tiny("mobilefacenet"), size: 32 },
    { mean: 1 },
    { std: 128 },
    { std: undefined, standardize: true },
    { channels: "bgr" },
    {
      template: [
        [9, 12],
        [22, 12],
        [16, 18],
        [11, 25],
        [21, 25],
      ],
    },
  ];
  const ids = await Promise.all(others.map((other) => idOf({ ...own, ...other })));
  assert.equal(new Set([id, ...ids]).size, others.length + 1);
});

test("SFace accepts the people it knows and refuses a stranger", needsData, async () => {
  const faces = await createRecognizer({ model: sface });
  assert.deepEqual([faces.method, faces.modelId], ["neural", "sface-2021dec-1ed155d5"]);
  for (const person of [1, 2])
    await faces.enroll(
      `s${person}`,
      [1, 2, 3].map((photo) => orl(person, photo)),
    );
  assert.equal((await faces.verify("s1", orl(1, 7))).match, true);
  assert.equal((await faces.verify("s1", orl(2, 7))).match, false);
  const names = await Promise.all([1, 2, 3].map(async (person) => (await faces.identify(orl(person, 8)))[0].name));
  assert.deepEqual(names, ["s1", "s2", null]);

  const gallery = await faces.save({ plain: true });
  const reopened = await createRecognizer({ gallery, model: { ...sface, precision: "f32" } });
  assert.equal((await reopened.verify("s2", orl(2, 9))).match, true);
  await assert.rejects(createRecognizer({ gallery }), { code: "bad-model" });
  await assert.rejects(createRecognizer({ gallery, model: mobileFace }), { code: "bad-gallery" });
});

test("the integer kernels stay close to f32", needsData, async () => {
  for (const model of [{ preset: "compact" }, sface, mobileFace]) {
    const exact = await describe({ ...model, precision: "f32" });
    assert.ok(cosine(exact, await describe({ ...model, precision: "int16" })) > 0.9999);
    assert.ok(cosine(exact, await describe(model)) > 0.995);
  }
});

test("a preset knows its network in any file, and lends its curve to nothing else", needsData, async () => {
  assert.equal(await idOf({ ...sface, source: resaved(sface.source) }), await idOf(sface));
  for (const model of [{ ...sface, ...mobileFace }, { ...sface, channels: "bgr" }, mobileFace]) {
    const faces = await createRecognizer({ model });
    assert.match(faces.modelId, /^onnx-/);
    await assert.rejects(faces.compare(plain, plain), { message: /ownface calibrate/ });
  }
  const flipped = readFileSync(sface.source);
  flipped[5_000_000] ^= 1;
  await assert.rejects(idOf({ ...sface, source: flipped }), { code: "bad-model", message: /damaged/ });
});

test("a model that scales its own input is not scaled again", needsData, async () => {
  await assert.rejects(idOf({ ...mobileFace, mean: 127.5, std: 128 }), { code: "bad-option", message: /again/ });
});

test("a model of one's own decides once it has a threshold or a curve", needsData, async () => {
  const curve = { rates: [1e-3, 1e-4], rows: [{ samples: 1, thresholds: [0.5, 0.4] }] };
  for (const given of [{ threshold: 0.4 }, { curve }]) {
    const faces = await createRecognizer({ model: { ...mobileFace, ...given } });
    const [same, other] = [await faces.compare(orl(1, 1), orl(1, 3)), await faces.compare(orl(1, 1), orl(2, 1))];
    assert.deepEqual([same.match, other.match], [true, false]);
    assert.ok(Math.abs(same.threshold - 0.4) < 1e-6);
  }
});
