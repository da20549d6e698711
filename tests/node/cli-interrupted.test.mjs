import assert from "node:assert/strict";
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { at } from "../../scripts/lib/shell.mjs";
import { workspace } from "../support/cli.mjs";

const GALLERY = "gallery.ownface";
const saved = readFileSync(at("tests/fixtures/golden/gallery-1-plain.bin"));
const posixOnly = { skip: process.platform === "win32" && "needs signals and links" };
const stoppedBy = (signal) => ({
  STOP_SIGNAL: signal,
  NODE_OPTIONS: `--require ${JSON.stringify(at("tests/support/stop-while-writing.cjs"))}`,
});

function withGallery(context) {
  const space = workspace(context);
  space.write(GALLERY, saved);
  return { ...space, files: () => readdirSync(space.folder).sort() };
}

test("a signal during a save leaves the old gallery, and nothing else", posixOnly, async (context) => {
  const { run, path, files } = withGallery(context);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    assert.equal((await run(["forget", "first person"], stoppedBy(signal))).stdout, "");
    assert.deepEqual(files(), [GALLERY], signal);
    assert.deepEqual(readFileSync(path(GALLERY)), saved);
  }
});

test("after SIGKILL the next run works, and removes the copy", posixOnly, async (context) => {
  const { run, files } = withGallery(context);
  await run(["forget", "first person"], stoppedBy("SIGKILL"));
  assert.match(files().join(" "), /^gallery\.ownface \S+\.tmp \S+\.lock$/);
  assert.equal((await run(["forget", "first person"])).code, 0);
  assert.deepEqual(files(), [GALLERY]);
});

test(
  "a reader clears an old lock file and its copy through a link, and spares other files",
  posixOnly,
  async (context) => {
    const { run, write, path, files } = withGallery(context);
    const others = [`${GALLERY}.backup.tmp`, "other.ownface.0123abcd.tmp"];
    for (const name of [`${GALLERY}.0123abcd.tmp`, `${GALLERY}.lock`, ...others]) write(name, saved);
    utimesSync(path(`${GALLERY}.lock`), 1, 1);
    symlinkSync(GALLERY, path("link"));
    assert.equal((await run(["people", "-g", "link"])).code, 0);
    assert.deepEqual(files(), [GALLERY, "link", ...others].sort());
  },
);

test("a read-only gallery is read, and never replaced", async (context) => {
  const { run, path, files } = withGallery(context);
  chmodSync(path(GALLERY), 0o444);
  const { ino } = statSync(path(GALLERY));
  for (const args of [
    ["forget", "first person"],
    ["enroll", "Bo", "bo.jpg"],
  ]) {
    const { code, stderr } = await run(args);
    assert.equal(code, 3);
    assert.match(stderr, /Cannot write gallery\.ownface: it is read-only/);
  }
  assert.equal((await run(["people"])).code, 0);
  assert.deepEqual([statSync(path(GALLERY)).ino, files()], [ino, [GALLERY]]);
});
