import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { createRecognizer } from "ownface";
import { fromOpenCV } from "ownface/opencv";
import { at } from "../../scripts/lib/shell.mjs";
import { pgm, workspace } from "../support/cli.mjs";
import { needsData, shared } from "../support/data.mjs";
import { pattern } from "../support/synthetic.mjs";
import { overlap } from "../support/transform.mjs";

const faces = await createRecognizer();
after(() => faces.dispose());
const odd = (name) => shared("odd-inputs", name);

test("odd metadata, a missing end marker, TIFF, HEIC and AVIF give the plain photo's face", needsData, async () => {
  const [plain] = await faces.describe(odd("plain.jpg"));
  const files = ["prefixed-exif.webp", "two-exif-segments.jpg", "xmp-before-exif.jpg", "exif-6.png"];
  for (const name of [...files, "no-end-marker.jpg", "scan.tif", "phone.heic", "photo.avif"]) {
    const [face] = await faces.describe(odd(name));
    assert.ok(overlap(face.box, plain.box) > 0.95 && (await faces.compare(plain, face)).match, name);
  }
});

test("without the optional packages, HEIC and AVIF name the one to install", needsData, async (t) => {
  const { path, write } = workspace(t);
  cpSync(at("dist"), path("dist"), { recursive: true });
  write("package.json", '{ "type": "module" }');
  const { decode } = await import(pathToFileURL(path("dist/node/classic.js")));
  await assert.rejects(decode(odd("phone.heic")), { code: "bad-image", message: /npm install heic-decode/ });
  await assert.rejects(decode(odd("photo.avif")), { code: "bad-image", message: /npm install sharp/ });
});

test("half a HEIC or AVIF is refused", needsData, async () => {
  for (const bytes of ["phone.heic", "photo.avif"].map((name) => readFileSync(odd(name)))) {
    await assert.rejects(faces.detect(bytes.subarray(0, bytes.length / 2)), { code: "bad-image" });
  }
});

test("an identity card's repeated portrait is one subject, and the larger is used", needsData, async () => {
  const [large, faint] = await faces.detect(odd("id-card.jpg"));
  const {
    samples: [used],
  } = await faces.enroll("card", odd("id-card.jpg"));
  assert.ok(faint && overlap(used.box, large.box) > 0.95);
  assert.ok((await faces.compare(odd("id-card.jpg"), odd("plain.jpg"))).match);
});

test("an OpenCV file that unzips to gigabytes is refused, and is not held in memory", async () => {
  const bomb = Buffer.concat(Array(40).fill(gzipSync(Buffer.alloc(1e8))));
  const before = process.resourceUsage().maxRSS;
  await assert.rejects(fromOpenCV(bomb), { code: "too-large" });
  assert.ok(process.resourceUsage().maxRSS - before < 300_000);
});

test("links that lead nowhere are named and skipped, and control characters reach no output", async (t) => {
  const { path, write, run } = workspace(t);
  const labels = ["plain", "red\x1b[31m\x9b"];
  for (let i = 0; i < 8; i++) write(`set/${labels[i % 2]}/${i}.pgm`, pgm(pattern(i % 2, i)));
  for (const [target, link] of [
    ["self", "set/self"],
    ["..", "set/plain/up"],
    ["gone", "set/plain/lost.pgm"],
  ])
    symlinkSync(target, path(link));
  const { code, stdout, stderr } = await run(["evaluate", "set", "--folds", "2", "--methods", "lbph", "--json"]);
  assert.equal(code, 0, stderr);
  for (const link of ["set/self", "set/plain/up", "set/plain/lost.pgm"])
    assert.ok(stderr.includes(`Skipped the link ${link}`));
  assert.deepEqual(JSON.parse(stdout).labels, labels);
  assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /\p{Cc}/u);
});
