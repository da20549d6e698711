import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { createRecognizer } from "ownface";
import { readPixels } from "../../benches/support/images.mjs";
import { BAD_FILES, halves } from "../support/bad-images.mjs";
import { dataSet, needsData, shared } from "../support/data.mjs";
import { centreOf, distance, overlap, place, remap, sideBySide } from "../support/transform.mjs";

const faces = await createRecognizer();
after(() => faces.dispose());

const input = (name) => shared("inputs", name);
const blank = { data: new Uint8Array(64), width: 8, height: 8 };
const meanDifference = (a, b) => a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;

async function only(image, options) {
  const found = await faces.align(image, options);
  assert.equal(found.length, 1);
  return found[0];
}

async function assertRefused([name, image, code, part]) {
  await assert.rejects(faces.detect(image), { name: "OwnfaceError", code, message: new RegExp(part) }, name);
  assert.deepEqual(await faces.detect(blank), []);
}

test("bad images are refused with their cause, and the next call works", async () => {
  for (const bad of [
    ...BAD_FILES,
    ["data of the wrong length", { ...blank, width: 9 }, "bad-image", "64 bytes"],
    ["no pixels", { data: new Uint8Array(), width: 0, height: 0 }, "bad-image", "0x0"],
    ["too many pixels", { ...blank, width: 2 ** 32 + 8 }, "too-large", "megapixels"],
    ["a size that is no number", { ...blank, width: Number.NaN }, "bad-image", "whole numbers"],
    ["floats", { ...blank, data: new Float32Array(64) }, "bad-image", "Float32Array"],
    ["a missing file", "no-such-photo.jpg", "bad-image", "no-such-photo.jpg"],
    ["a folder", ".", "bad-image", "not a file"],
    ["a URL", "https://example.invalid/a.jpg", "bad-image", "Fetch it"],
    ["a file URL that names no path", "file:///a%2Fb.jpg", "bad-image", "path"],
    ["a promise", Promise.resolve(blank), "bad-image", "Await"],
    ["null", null, "bad-image", "not an image"],
  ]) {
    await assertRefused(bad);
  }
});

test("half a photo is refused in every format", needsData, async () => {
  for (const bad of halves((name) => readFileSync(input(name)))) await assertRefused(bad);
});

test(
  "every way to pass a photo gives the same faces, and the caller's bytes may change at once",
  needsData,
  async () => {
    const [path, expected] = [input("plain.jpg"), await faces.detect(input("plain.jpg"))];
    const [bytes, pixels] = [readFileSync(path), readPixels(path)];
    const withAlpha = Uint8ClampedArray.from({ length: (pixels.data.length / 3) * 4 }, (_, i) =>
      i % 4 === 3 ? 255 : pixels.data[i - (i >> 2)],
    );
    const view = Buffer.concat([Buffer.alloc(5), bytes]).subarray(5);
    const images = [pathToFileURL(path), new Blob([bytes]), new Uint8Array(bytes).buffer, view, pixels];
    const calls = [...images, { ...pixels, data: withAlpha }].map((image) => faces.detect(image));
    for (const reused of [view, pixels.data, withAlpha]) assert.ok(reused.fill(0).length > 0);
    for (const found of await Promise.all(calls)) assert.deepEqual(found, expected);
  },
);

test("one photo saved in 22 ways has one face, which matches, in upright coordinates", needsData, async () => {
  const upright = await only(input("exif-2.jpg"));
  for (const name of readdirSync(shared("inputs"))) {
    const { box, keypoints, pose } = await only(input(name));
    assert.ok((await faces.compare(input("plain.jpg"), input(name))).match, name);
    if (name.startsWith("exif")) assert.ok(overlap(box, upright.box) > 0.95, name);
    if (/sideways|tilted/.test(name)) assert.ok(Math.abs(pose.roll) > 25, name);
    else assert.ok(keypoints.leftEye.x > keypoints.rightEye.x && Math.abs(pose.roll) < 5, name);
  }
});

test("a face of 40 to 2,000 pixels is found and aligned alike, and fine stripes do not alias", needsData, async () => {
  const photo = readPixels(input("plain.jpg"));
  const reference = await only(photo);
  for (const width of [40, 80, 300, 2000]) {
    const side = Math.max(320, 1.6 * width);
    const scale = width / reference.box.width;
    const image = place(photo, { size: { width: side, height: side }, scale, from: centreOf(reference.box) });
    // Stripes three pixels apart, with a mean of 0, which the crop of a large face must not show.
    for (let i = 0; width > 1000 && i < image.data.length; i++) {
      image.data[i] = Math.min(Math.max(image.data[i] + (i % 9 < 3 ? 30 : -15), 0), 255);
    }
    const face = await only(image);
    assert.ok(distance(face.keypoints.leftEye, image.locate(reference.keypoints.leftEye)) < 0.03 * width, `${width}`);
    assert.ok(meanDifference(face.image.data, reference.image.data) < (width < 100 ? 11 : 5), `${width}`);
  }
});

test("a crop that the face fills is found, any way up", needsData, async () => {
  for (const [index, { image }] of dataSet("orl")
    .filter((_, i) => i % 20 === 0)
    .entries()) {
    const degrees = [0, 90, 180, -90][index % 4];
    const { pose } = await only(place(readPixels(image), { size: { width: 112, height: 112 }, degrees }));
    assert.ok(Math.cos(((pose.roll - degrees) * Math.PI) / 180) > 0.9, image);
  }
});

test("a 50-megapixel photo gives coordinates in its own pixels", needsData, async () => {
  const [photo, width, height, scale] = [readPixels(input("grey.jpg")), 8160, 6120, 13];
  const data = Buffer.alloc(width * height);
  for (let y = 0; y < Math.min(height, photo.height * scale); y++) {
    const row = photo.data.subarray(Math.floor(y / scale) * photo.width).subarray(0, photo.width);
    for (let x = 0; x < width; x++) data[y * width + x] = row[Math.floor(x / scale)] ?? 0;
  }
  const [small, raw] = [await only(photo), await only({ data, width, height })];
  const { x, y } = small.keypoints.nose;
  assert.ok(distance(raw.keypoints.nose, { x: x * scale, y: y * scale }) < 0.03 * raw.box.width);
  assert.deepEqual(await only(Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data])), raw);
});

test("faces come largest first, and minFace bounds the search", needsData, async () => {
  const photo = readPixels(input("plain.jpg"));
  const { box } = await only(photo);
  const size = { width: 300, height: 400 };
  const group = sideBySide(
    ...[50, 200, 100].map((width) => place(photo, { size, scale: width / box.width, from: centreOf(box) })),
  );
  const columns = async (options) => (await faces.detect(group, options)).map(({ box }) => Math.floor(box.x / 300));
  assert.deepEqual(await columns(), [1, 2, 0]);
  assert.deepEqual(await columns({ minFace: 0.25 }), [1]);
});

test("pose and quality say what is wrong with a sample", needsData, async () => {
  const photo = readPixels(input("plain.jpg"));
  const { box, quality } = await only(photo);
  const flaws = async (image) => (await only(image)).quality.flaws;
  const shaken = Array.from({ length: 21 }, (_, shift) => remap(photo, photo, (x, y) => [x + shift - 10, y]).data);
  assert.deepEqual(quality.flaws, []);
  assert.deepEqual(await flaws({ ...photo, data: photo.data.map((level) => level / 6) }), ["too-dark"]);
  assert.equal((await flaws(place(photo, { scale: 50 / quality.size, from: centreOf(box) })))[0], "too-small");
  const blurred = photo.data.map((_, i) => shaken.reduce((sum, data) => sum + data[i], 0) / shaken.length);
  assert.deepEqual(await flaws({ ...photo, data: blurred }), ["blurred"]);

  // A head turned to its own left has its nose nearer to its left eye.
  const heads = await Promise.all(
    dataSet("orl")
      .slice(0, 30)
      .map(({ image }) => only(image)),
  );
  const turned = heads.filter(({ pose }) => Math.abs(pose.yaw) > 10);
  assert.ok(turned.length > 3);
  for (const { pose, keypoints } of turned) {
    const [left, right] = [keypoints.leftEye, keypoints.rightEye].map((eye) => distance(eye, keypoints.nose));
    assert.equal(pose.yaw > 0, left < right);
  }
});

test("scenes without faces give none", needsData, async () => {
  for (const name of readdirSync(shared("data/nonfaces"))) {
    assert.deepEqual(await faces.detect(shared("data/nonfaces", name)), [], name);
  }
});
