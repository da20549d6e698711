// Runs the README's programs, as they stand, in an app that has installed the tarball.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { at } from "../../scripts/lib/shell.mjs";
import { needsData, SFACE, shared } from "../support/data.mjs";
import { installApp } from "../support/installed.mjs";
import { codeBlocks, savePrograms } from "../support/programs.mjs";

const app = installApp();
const programs = savePrograms("README.md", app);

const copy = (source, name) => writeFileSync(app.path(name), readFileSync(shared("data", source)));

/** One person at one webcam is enrolled on one day. On another day they come back, or a stranger does. */
async function visits(program) {
  copy("nuaa/live/0001/day1-0000.jpg", "ada-1.jpg");
  copy("nuaa/live/0001/day1-0242.jpg", "ada-2.jpg");
  const visit = (person) => {
    copy(`nuaa/live/${person}/day2-0000.jpg`, "selfie.jpg");
    return app.node(program);
  };
  return { ada: await visit("0001"), stranger: await visit("0004") };
}

test("each program of the README has a test here", () => {
  assert.deepEqual(programs, ["first.mjs", "sface.mjs", "classic.mjs"]);
});

test("the first program knows somebody on another day, and does not name a stranger", needsData, async () => {
  const { ada, stranger } = await visits("first.mjs");
  assert.match(ada, /^true\nAda \{\s+x: /);
  assert.match(stranger, /^false\nunknown \{\s+x: /);
});

test("so does the one with SFace", needsData, async () => {
  cpSync(SFACE.source, app.path("models/sface.onnx"));
  assert.deepEqual(await visits("sface.mjs"), { ada: "true\n", stranger: "false\n" });
});

test("the classic program names a crop that it was not trained on", needsData, async () => {
  for (const [label, person] of Object.entries({ ada: "s1", grace: "s2" })) {
    for (const n of [1, 2, 3, 4]) copy(`orl/${person}/${n}.pgm`, `${label}-${n}.pgm`);
  }
  assert.equal(await app.node("classic.mjs"), "grace\n");
});

test("the Rust program is the example that crate.test.mjs runs", () => {
  const example = readFileSync(at("examples/selfie.rs"), "utf8").replaceAll("\r\n", "\n");
  assert.deepEqual(codeBlocks("README.md", "rust"), [example.replace(/^(\/\/!.*\n)+\n/, "")]);
});
