// The Rust examples, as their own documentation says to run them.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createRecognizer } from "ownface";
import { cargoBuild } from "../../scripts/lib/setup.mjs";
import { at } from "../../scripts/lib/shell.mjs";
import { needsData, shared } from "../support/data.mjs";

const [example] = cargoBuild(["--quiet", "--example", "verify"]);
const verify = (...args) => spawnSync(example, args, { encoding: "utf8" });

test("the example gives the verdicts and distances that the npm package gives", needsData, async () => {
  const [enrolled, same, other] = ["p01/image_0001", "p01/image_0002", "p02/image_0022"].map((name) =>
    shared("data/caltech", `${name}.jpg`),
  );
  const faces = await createRecognizer();
  for (const [probe, expected] of [
    [same, "match"],
    [other, "no match"],
  ]) {
    const [, answer, distance] = /^(.*): distance ([\d.]+)/.exec(verify(at("dist/assets"), probe, enrolled).stdout);
    assert.equal(answer, expected);
    assert.ok(Math.abs(distance - (await faces.compare(enrolled, probe)).distance) < 0.01);
  }
});

test("without the model files, it says where they come from", () => {
  const { status, stderr } = verify("nowhere", "probe.jpg", "photo.jpg");
  assert.equal(status, 1);
  assert.match(stderr, /Cannot read nowhere.*dist\/assets of the npm package/);
});

test("the README's program knows somebody on another day, and refuses a stranger", needsData, (t) => {
  const [program] = cargoBuild(["--quiet", "--example", "selfie"]);
  const cwd = mkdtempSync(join(tmpdir(), "ownface-crate-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  cpSync(at("dist/assets"), join(cwd, "assets"), { recursive: true });
  const copy = (frame, name) => writeFileSync(join(cwd, name), readFileSync(shared("data/nuaa/live", `${frame}.jpg`)));
  copy("0001/day1-0000", "ada-1.jpg");
  for (const [frame, expected] of Object.entries({ "0001/day2-0000": "true", "0004/day2-0000": "false" })) {
    copy(frame, "selfie.jpg");
    assert.equal(execFileSync(program, { cwd, encoding: "utf8" }).trim(), expected);
  }
});
