// Every kind of image, in each engine, beside Node.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { createRecognizer } from "ownface";
import { decode } from "ownface/classic";
import { BAD_FILES, greyPng, halves } from "../support/bad-images.mjs";
import { needsData, shared } from "../support/data.mjs";
import { inEveryEngine, needs, openEngine } from "../support/engines.mjs";
import { overlap } from "../support/transform.mjs";

const inNode = await createRecognizer();
after(() => inNode.dispose());

const routes = { "/a.png": (_request, response) => response.end(greyPng(8, 8, Buffer.alloc(72))) };
const filesIn = (folder, pattern) =>
  readdirSync(shared(folder)).flatMap((name) => (pattern.test(name) ? `${folder}/${name}` : []));
const summary = (faces) => faces.map(({ box, template }) => ({ box, template }));

async function setUp() {
  globalThis.faces = await ownface.createRecognizer();
}

inEveryEngine({ routes, setUp }, (evaluate, engine, url) => {
  async function assertRefused([name, bytes, code, part]) {
    const failure = await evaluate((bytes) => failureOf(faces.detect(new Blob([Uint8Array.from(bytes)]))), [...bytes]);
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
    const failures = await evaluate(
      async (foreign) => {
        const image = (src) => Object.assign(new Image(), { src });
        const closed = await createImageBitmap(new ImageData(4, 4));
        closed.close();
        const empty = Object.assign(document.createElement("canvas"), { width: 0 });
        const bad = [
          document.createElement("video"),
          image(foreign),
          image("/ownface/none.png"),
          closed,
          empty,
          "a.jpg",
        ];
        const sound = [image("/a.png"), new OffscreenCanvas(9, 9).getContext("2d").canvas];
        return Promise.all([...bad, ...sound].map((image) => failureOf(faces.detect(image))));
      },
      `${url().replace("127.0.0.1", "localhost")}a.png`,
    );
    const expected = [/no frame yet \(0x0\)/, /another origin/, /<img>/, /closed/, /has a size/, /Fetch it/];
    for (const [index, pattern] of expected.entries()) {
      assert.equal(failures[index].code, "bad-image", failures[index].message);
      assert.match(failures[index].message, pattern);
    }
    assert.deepEqual(failures.slice(expected.length), [{}, {}]);
  });

  test("a photo saved in any ordinary way matches, with the very boxes and templates of Node", needsData, async () => {
    for (const path of [...filesIn("inputs", /./), ...filesIn("odd-inputs", /(?<!one-row)\.(jpg|png|webp|tif)$/)]) {
      const [found, { match }] = await evaluate(async (path) => {
        const [plain, other] = await Promise.all([blobOf("inputs/plain.jpg"), blobOf(path)]);
        return [await faces.describe(other), await faces.compare(plain, other)];
      }, path);
      assert.ok(match, path);
      assert.deepEqual(summary(found), summary(await inNode.describe(shared(path))), path);
    }
  });

  test(
    "AVIF and HEIC match where the browser decodes them, and else the error names a package",
    needsData,
    async () => {
      for (const [file, name] of Object.entries({ "photo.avif": "@jsquash/avif", "phone.heic": "heic-decode" })) {
        const result = await evaluate(async (file) => {
          const comparing = faces.compare(await blobOf("odd-inputs/plain.jpg"), await blobOf(`odd-inputs/${file}`));
          return comparing.catch(({ message }) => ({ message }));
        }, file);
        if (file.endsWith("avif") && engine !== "webkit") assert.ok(result.match, file);
        else assert.ok(result.match || result.message.includes(name), file);
      }
    },
  );

  test("every PNG of the suite, and a PGM, decode to the same pixels as in Node", needsData, async () => {
    const paths = [...filesIn("data/pngsuite", /\.png$/), "data/orl/s1/1.pgm"];
    const decoded = await evaluate(async (paths) => {
      const { decode } = await import("/ownface/browser/classic.js");
      return Promise.all(paths.map(async (path) => decode(await blobOf(path), { worker: false })));
    }, paths);
    for (const [index, path] of paths.entries()) {
      assert.ok(Buffer.from(decoded[index].data).equals((await decode(shared(path))).data), path);
    }
  });

  test(
    "every kind of image gives the same face, with EXIF applied once, and is left as it was",
    needsData,
    async () => {
      const { boxes, lengths } = await evaluate(async () => {
        const blob = await blobOf("inputs/exif-6.jpg");
        const [buffer, bitmap] = [await blob.arrayBuffer(), await createImageBitmap(blob)];
        const { width, height } = bitmap;
        const canvases = [
          Object.assign(document.createElement("canvas"), { width, height }),
          new OffscreenCanvas(width, height),
        ];
        const contexts = canvases.map((canvas) => canvas.getContext("2d"));
        for (const context of contexts) context.drawImage(bitmap, 0, 0);
        const [pixels, frame] = [
          contexts[0].getImageData(0, 0, width, height),
          new VideoFrame(canvases[0], { timestamp: 0 }),
        ];
        const loading = Object.assign(new Image(), { src: "/shared/inputs/exif-6.jpg" });
        const images = [blob, buffer, new Uint8Array(buffer), bitmap, pixels, frame, loading, ...canvases];
        const calls = images.map((image) => faces.detect(image));
        for (const context of contexts) context.clearRect(0, 0, width, height);
        const boxes = (await Promise.all(calls)).map(([face]) => face.box);
        return { boxes, lengths: [buffer.byteLength, pixels.data.length, bitmap.width, frame.displayWidth] };
      });
      const [{ box }] = await inNode.detect(shared("inputs/exif-2.jpg"));
      for (const [index, found] of boxes.entries()) assert.ok(overlap(found, box) > 0.95, `image ${index}`);
      assert.ok(lengths.every((length) => length > 0));
    },
  );

  test("a video that is turned, or has wide pixels, gives the box that it shows", needsData, async () => {
    for (const path of filesIn("odd-inputs", /\.mp4$/)) {
      const [ofVideo, shown] = await evaluate(async (path) => {
        const video = Object.assign(document.createElement("video"), {
          muted: true,
          loop: true,
          src: URL.createObjectURL(await blobOf(path)),
        });
        await document.body.appendChild(video).play();
        const canvas = document.createElement("canvas");
        let found = [[], []];
        // On a busy machine, WebKit at times has no picture to draw, as when the video starts over.
        for (let tries = 0; tries < 10 && found.some(({ length }) => length === 0); tries++) {
          await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
          Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight });
          canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
          found = await Promise.all([video, canvas].map((image) => faces.detect(image)));
        }
        video.remove();
        return found.map(([face]) => face);
      }, path);
      assert.ok(overlap(ofVideo.box, shown.box) > 0.93 && Math.abs(ofVideo.pose.roll) < 15, path);
      if (!path.includes("square"))
        assert.ok(Math.hypot(ofVideo.box.x - 229, ofVideo.box.y - 127) < 4, `${path} ${JSON.stringify(ofVideo.box)}`);
    }
  });

  test("a 50-megapixel canvas gives the face that Node finds in its JPEG", needsData, async () => {
    const { found, bytes } = await evaluate(async () => {
      const canvas = new OffscreenCanvas(8160, 6120);
      canvas
        .getContext("2d")
        .drawImage(await createImageBitmap(await blobOf("inputs/phone-4032.jpg")), 0, 0, 8160, 6120);
      const blob = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.5 });
      return { found: await faces.detect(canvas), bytes: new Uint8Array(await blob.arrayBuffer()) };
    });
    const [expected] = await inNode.detect(Uint8Array.from(bytes));
    assert.ok(found.length === 1 && expected.box.width > 1000 && overlap(found[0].box, expected.box) > 0.97);
  });
});

test("where a canvas is scrambled, files work and a canvas names the cause", needs("firefox"), async (t) => {
  const { evaluate, close } = await openEngine("firefox", {
    routes,
    preferences: { "privacy.resistFingerprinting": true },
  });
  t.after(close);
  const [file, ...failures] = await evaluate(async () => {
    const [faces, classic] = [await ownface.createRecognizer(), await import("/ownface/browser/classic.js")];
    const canvas = new OffscreenCanvas(30, 30).getContext("2d").canvas;
    const calls = [faces.detect(canvas), classic.train("lbph", [{ label: "a", image: canvas }])].map(failureOf);
    return Promise.all([classic.decode(await (await fetch("/a.png")).blob()), ...calls]);
  });
  assert.deepEqual(file.data, Array(64).fill(0));
  for (const { code, message } of failures)
    assert.ok(code === "unsupported" && /resistFingerprinting/.test(message), message);
});
