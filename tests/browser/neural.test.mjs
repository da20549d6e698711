import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { createRecognizer } from "../../dist/node/index.js";
import { at } from "../../scripts/lib/shell.mjs";
import { needsData, shared } from "../support/data.mjs";
import { openPage } from "../support/page.mjs";

const SFACE = "models/face_recognition_sface_2021dec_int8bq.onnx";
const tiny = readFileSync(at("tests/fixtures/networks/tiny-inception.onnx"));
/** What `/model.onnx` answers with, and how often it has. */
const host = { body: tiny, requests: 0 };
const binaries = [];

/** The package's files, with `binary` sent for either build of the recognizer. */
const assetsWith = (binary) => (request, response) => {
  const name = request.url.slice(1);
  if (/^faces.*\.wasm$/.test(name)) binaries.push(name);
  const type = name.endsWith(".js") ? "text/javascript" : "application/octet-stream";
  response
    .writeHead(200, { "content-type": type })
    .end(readFileSync(at("dist/assets", name.replace(/^faces.*\.wasm$/, binary))));
};

const { page, url, close } = await openPage({
  routes: {
    "/model.onnx"(_request, response) {
      host.requests++;
      response.writeHead(200, { "cache-control": "no-store" }).end(host.body);
    },
    "/simd128/": assetsWith("faces.wasm"),
    "/relaxed/": assetsWith("faces_relaxed.wasm"),
  },
});
after(close);

/** The model's id, or the error. */
const open = (source) =>
  page.evaluate(async (source) => {
    const { createRecognizer } = await import("/ownface/browser/index.js");
    try {
      const faces = await createRecognizer({ model: { source, std: 255 } });
      await faces.dispose();
      return { id: faces.modelId };
    } catch ({ code, message }) {
      return { code, message };
    }
  }, source);

const cached = () =>
  page.evaluate(async () => (await (await caches.open("ownface-models")).keys()).map(({ url }) => url));

test("a model that is cut short or served as HTML names its URL, and is not kept", async () => {
  for (const body of [tiny.subarray(0, 4000), "<!doctype html><title>App</title>"]) {
    host.body = body;
    const { code, message } = await open("model.onnx");
    assert.equal(code, "bad-model");
    assert.ok(message.includes(`${url}model.onnx`) && message.includes("model.source"), message);
  }
  assert.deepEqual(await cached(), []);
});

test("a model is downloaded once, and again if the kept copy is damaged or the version changes", async () => {
  Object.assign(host, { body: tiny, requests: 0 });
  const first = await open("model.onnx");
  assert.match(first.id, /^onnx-/);
  await page.reload();
  assert.deepEqual([await open("model.onnx"), host.requests], [first, 1]);

  await page.evaluate(async () => (await caches.open("ownface-models")).put("model.onnx", new Response("damaged")));
  assert.deepEqual([await open("model.onnx"), await open("model.onnx"), host.requests], [first, first, 2]);

  await open("model.onnx?v=2");
  assert.deepEqual([await cached(), host.requests], [[`${url}model.onnx?v=2`], 3]);
});

test("both binaries and Node give the same bits, so a gallery moves between them", needsData, async () => {
  const photos = ["s1/1", "s1/2", "s2/1", "s7/4"].map((name) => {
    return { data: [...readFileSync(shared(`data/orl/${name}.pgm`)).subarray(-92 * 112)], width: 92, height: 112 };
  });
  const images = photos.map((photo) => ({ ...photo, data: Uint8Array.from(photo.data) }));
  const inNode = await createRecognizer({ model: { preset: "sface", source: shared(SFACE) } });
  await inNode.enroll("one", images[0]);
  const gallery = [...(await inNode.save({ plain: true }))];
  const expected = [];
  for (const image of images) {
    expected.push([[...(await inNode.describe(image))[0].descriptor], await inNode.verify("one", image)]);
  }
  assert.deepEqual(
    expected.map(([, { match }]) => match),
    [true, true, false, false],
  );

  for (const assets of ["/simd128/", "/relaxed/"]) {
    const inPage = async ({ assets, source, gallery, photos }) => {
      const { createRecognizer } = await import("/ownface/browser/index.js");
      const faces = await createRecognizer({
        assets,
        gallery: Uint8Array.from(gallery),
        model: { preset: "sface", source },
      });
      const results = [];
      for (const photo of photos) {
        const image = { ...photo, data: Uint8Array.from(photo.data) };
        results.push([[...(await faces.describe(image))[0].descriptor], await faces.verify("one", image)]);
      }
      await faces.dispose();
      return results;
    };
    assert.deepEqual(await page.evaluate(inPage, { assets, source: `/shared/${SFACE}`, gallery, photos }), expected);
  }
  assert.deepEqual(binaries, ["faces_relaxed.wasm", "faces_relaxed.wasm"]);
});
