import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { createRecognizer } from "ownface";
import { decode } from "ownface/classic";
import { BAD_FILES, greyPng, halves } from "../support/bad-images.mjs";
import { needsData, shared } from "../support/data.mjs";
import { openPage } from "../support/page.mjs";
import { overlap } from "../support/transform.mjs";

const picture = (_request, response) => response.end(greyPng(8, 8, Buffer.alloc(72)));
const [inNode, { page, url, close }] = await Promise.all([
  createRecognizer(),
  openPage({ routes: { "/a.png": picture } }),
]);
after(() => Promise.all([close(), inNode.dispose()]));

await page.evaluate(async () => {
  globalThis.faces = await (await import("/ownface/browser/index.js")).createRecognizer();
  globalThis.blobOf = async (path) => (await fetch(`/shared/${path}`)).blob();
  globalThis.failureOf = (image) =>
    faces.detect(image).then(
      () => ({}),
      ({ code, message }) => ({ code, message }),
    );
});

async function assertRefused([name, bytes, code, part]) {
  const failure = await page.evaluate((bytes) => failureOf(new Blob([Uint8Array.from(bytes)])), [...bytes]);
  assert.equal(failure.code, code, name);
  assert.match(failure.message, new RegExp(part), name);
}

test("bad files are refused as in Node", async () => {
  for (const bad of BAD_FILES) await assertRefused(bad);
});

test("half a photo is refused in every format", needsData, async () => {
  for (const bad of halves((name) => readFileSync(shared("inputs", name)))) await assertRefused(bad);
});

test("elements that cannot be read say why, and the next call works", async () => {
  const failures = await page.evaluate(
    async (foreign) => {
      const image = (src) => Object.assign(new Image(), { src });
      const closed = await createImageBitmap(new ImageData(4, 4));
      closed.close();
      const empty = Object.assign(document.createElement("canvas"), { width: 0 });
      const images = [
        document.createElement("video"),
        image(foreign),
        image("/ownface/none.png"),
        closed,
        empty,
        "a.jpg",
      ];
      return Promise.all(
        [...images, image("/a.png"), new OffscreenCanvas(9, 9).getContext("2d").canvas].map(failureOf),
      );
    },
    `${url.replace("127.0.0.1", "localhost")}a.png`,
  );
  const expected = [/no frame yet \(0x0\)/, /another origin/, /<img>/, /closed/, /has a size/, /Fetch it/];
  for (const [index, pattern] of expected.entries()) {
    assert.equal(failures[index].code, "bad-image");
    assert.match(failures[index].message, pattern);
  }
  assert.deepEqual(failures.slice(expected.length), [{}, {}]);
});

test("one photo saved in 22 ways gives the same face as in Node", needsData, async () => {
  for (const name of readdirSync(shared("inputs"))) {
    const [found, { match }] = await page.evaluate(async (name) => {
      const [plain, other] = await Promise.all([blobOf("inputs/plain.jpg"), blobOf(`inputs/${name}`)]);
      return [await faces.detect(other), await faces.compare(plain, other)];
    }, name);
    const [expected] = await inNode.detect(shared("inputs", name));
    assert.ok(found.length === 1 && match, name);
    assert.ok(overlap(found[0].box, expected.box) > 0.98, name);
  }
});

test("every PNG of the suite, and a PGM, decode to the same pixels as in Node", needsData, async () => {
  const pngs = readdirSync(shared("data/pngsuite")).filter((name) => name.endsWith(".png"));
  const paths = [...pngs.map((name) => `data/pngsuite/${name}`), "data/orl/s1/1.pgm"];
  const decoded = await page.evaluate(async (paths) => {
    const { decode } = await import("/ownface/browser/classic.js");
    const images = [];
    for (const path of paths) images.push(await decode(await blobOf(path), { worker: false }));
    return images;
  }, paths);
  const level = ({ data, width, height }, pixel, color) => {
    const channels = data.length / (width * height);
    return data[pixel * channels + Math.min(color, channels - 1)];
  };
  for (const [index, path] of paths.entries()) {
    const [ours, theirs] = [await decode(shared(path)), decoded[index]];
    assert.deepEqual([theirs.width, theirs.height], [ours.width, ours.height], path);
    for (let i = 0; i < 3 * ours.width * ours.height; i++) {
      const [a, b] = [ours, theirs].map((image) => level(image, Math.floor(i / 3), i % 3));
      if (Math.abs(a - b) > 1) assert.fail(`${path}: ${a} in Node and ${b} in the browser`);
    }
  }
});

test("a WebP is turned as its EXIF says, as in Node, in all eight ways", async () => {
  const results = await page.evaluate(async () => {
    const { decode } = await import("/ownface/browser/classic.js");
    const context = new OffscreenCanvas(5, 3).getContext("2d");
    context.putImageData(
      new ImageData(
        new Uint8ClampedArray(60).map((_, i) => (i % 4 === 3 ? 255 : 4 * i)),
        5,
      ),
      0,
      0,
    );
    const plain = new Uint8Array(
      await (await context.canvas.convertToBlob({ type: "image/webp", quality: 1 })).arrayBuffer(),
    );
    const results = [];
    for (let tag = 1; tag <= 8; tag++) {
      const exif = `EXIF\x1a\0\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0${String.fromCharCode(tag)}\0\0\0\0\0\0`;
      const file = Uint8Array.from([...plain, ...new TextEncoder().encode(exif)]);
      new DataView(file.buffer).setUint32(4, file.length - 8, true);
      file[20] |= 0x08;
      results.push({ file, image: await decode(file, { worker: false }) });
    }
    return results;
  });
  const reds = ({ data, width, height }) => [
    width,
    ...data.filter((_, i) => i % (data.length / (width * height)) === 0),
  ];
  for (const { file, image } of results) assert.deepEqual(reds(image), reds(await decode(file)));
  assert.equal(new Set(results.map(({ image }) => `${reds(image)}`)).size, 8);
});

test("every kind of image gives the same face, with EXIF applied once, and is left as it was", needsData, async () => {
  const { boxes, lengths } = await page.evaluate(async () => {
    const blob = await blobOf("inputs/exif-6.jpg");
    const [buffer, bitmap] = [await blob.arrayBuffer(), await createImageBitmap(blob)];
    const { width, height } = bitmap;
    const contexts = [
      Object.assign(document.createElement("canvas"), { width, height }),
      new OffscreenCanvas(width, height),
    ].map((canvas) => canvas.getContext("2d"));
    for (const context of contexts) context.drawImage(bitmap, 0, 0);
    const [pixels, frame] = [contexts[0].getImageData(0, 0, width, height), new VideoFrame(bitmap, { timestamp: 0 })];
    const loading = Object.assign(new Image(), { src: "/shared/inputs/exif-6.jpg" });
    const images = [
      blob,
      buffer,
      new Uint8Array(buffer),
      bitmap,
      pixels,
      frame,
      loading,
      ...contexts.map(({ canvas }) => canvas),
    ];
    const calls = images.map((image) => faces.detect(image));
    for (const context of contexts) context.clearRect(0, 0, width, height);
    const boxes = (await Promise.all(calls)).map(([face]) => face.box);
    return { boxes, lengths: [buffer.byteLength, pixels.data.length, bitmap.width, frame.displayWidth] };
  });
  const [{ box }] = await inNode.detect(shared("inputs/exif-2.jpg"));
  for (const [index, found] of boxes.entries()) assert.ok(overlap(found, box) > 0.95, `image ${index}`);
  assert.ok(lengths.every((length) => length > 0));
});

test("a 50-megapixel JPEG works, and gives the same face in Node", needsData, async () => {
  const { found, bytes } = await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(8160, 6120);
    canvas.getContext("2d").drawImage(await createImageBitmap(await blobOf("inputs/phone-4032.jpg")), 0, 0, 8160, 6120);
    const blob = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.7 });
    return { found: await faces.detect(blob), bytes: new Uint8Array(await blob.arrayBuffer()) };
  });
  const [expected] = await inNode.detect(bytes);
  assert.ok(found.length === 1 && expected.box.width > 1000 && overlap(found[0].box, expected.box) > 0.98);
});
