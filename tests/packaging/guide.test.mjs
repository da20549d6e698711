// Runs the guide's programs, as they stand, in an app that has installed the tarball.
// Every picture is cut from one group photo, so no data set is needed. readme.test.mjs has people on other days.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import sharp from "sharp";
import { launchChromium } from "../../scripts/lib/browser.mjs";
import { fakeCamera } from "../support/camera.mjs";
import { GROUP_PHOTO, PATIENCE_MS } from "../support/demo.mjs";
import { installApp, tool } from "../support/installed.mjs";
import { codeBlocks, savePrograms } from "../support/programs.mjs";
import { centreOf, distance, sideBySide } from "../support/transform.mjs";

const GUIDE = "docs/guide.md";

/** The middle of each face in the group photo. */
const [ADA, GRACE, STRANGER] = [
  { x: 690, y: 465 },
  { x: 1595, y: 430 },
  { x: 1180, y: 355 },
];

const portrait = ({ x, y }) => sharp(GROUP_PHOTO).extract({ left: x - 220, top: y - 240, width: 440, height: 480 });

const app = installApp();
const programs = savePrograms(GUIDE, app);
for (const name of ["react", "react-dom"]) symlinkSync(tool(name), app.path("node_modules", name), "junction");
await portrait(ADA).toFile(app.path("ada-1.jpg"));
await portrait(ADA).flop().modulate({ brightness: 0.8 }).toFile(app.path("ada-2.jpg"));
await portrait(GRACE).toFile(app.path("grace-1.jpg"));

const { createServer } = await import(pathToFileURL(tool("vite/dist/node/index.js")));
// The development server, since React runs an effect twice only in development.
const server = await createServer({ root: app.path(), logLevel: "warn", server: { host: "127.0.0.1" } });
await server.listen();
const camera = fakeCamera(app.path());
const browser = await launchChromium([...camera.args, "--deny-permission-prompts"]);
after(() => Promise.all([browser.close(), server.close()]));

async function film(...people) {
  const raw = async (person) => ({ data: await portrait(person).raw().toBuffer(), width: 440, height: 480 });
  await camera.film([sideBySide(...(await Promise.all(people.map(raw))))], { zoom: 0.7 });
}

/** Runs in a page. `seen` gets every camera track, and the canvas calls since the canvas was last cleared. */
function spy() {
  if (location.href === "about:blank") return;
  globalThis.seen = { tracks: [], drawn: [] };
  // The worker of a dropped recognizer ends when garbage is collected, which would hide a missing `dispose`.
  FinalizationRegistry.prototype.register = () => {};
  const { mediaDevices } = navigator;
  const open = mediaDevices.getUserMedia.bind(mediaDevices);
  mediaDevices.getUserMedia = async (constraints) => {
    const stream = await open(constraints);
    seen.tracks.push(...stream.getTracks());
    return stream;
  };
  const width = Object.getOwnPropertyDescriptor(HTMLCanvasElement.prototype, "width");
  Object.defineProperty(HTMLCanvasElement.prototype, "width", {
    ...width,
    set(value) {
      if (this.isConnected) seen.drawn = [];
      width.set.call(this, value);
    },
  });
  for (const call of ["strokeRect", "fillText", "fillRect"]) {
    const draw = CanvasRenderingContext2D.prototype[call];
    CanvasRenderingContext2D.prototype[call] = function (...args) {
      if (this.canvas.isConnected) seen.drawn.push({ call, args });
      draw.apply(this, args);
    };
  }
}

async function until(ask, expected) {
  const start = performance.now();
  while (!isDeepStrictEqual(await ask(), expected)) {
    if (performance.now() - start > PATIENCE_MS) return assert.deepEqual(await ask(), expected);
    await sleep(50);
  }
}

/** A tab in a new profile. `faults` gathers what its pages throw or log as an error. */
async function openTab(t, permissions = []) {
  const context = await browser.newContext({ permissions });
  t.after(() => context.close());
  context.setDefaultTimeout(PATIENCE_MS);
  await context.addInitScript(spy);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (message) => {
    if (message.type() === "error" && !message.location().url.endsWith("/favicon.ico")) faults.push(message.text());
  });
  const page = await context.newPage();
  return {
    page,
    faults,
    go: (name) => page.goto(server.resolvedUrls.local[0] + name),
    press: (name) => page.getByRole("button", { name }).click(),
    see: (text) => page.getByText(text).waitFor(),
    /** The faces on the canvas, from left to right. */
    async drawn() {
      const faces = [];
      for (const { call, args } of await page.evaluate(() => seen.drawn)) {
        const [x, y, width, height] = args;
        if (call === "strokeRect") faces.push({ box: { x, y, width, height }, dots: [] });
        else if (call === "fillText") faces.at(-1).label = args[0];
        else faces.at(-1).dots.push({ x, y });
      }
      return faces.sort((a, b) => a.box.x - b.box.x);
    },
  };
}

const node = (...args) => spawnSync(process.execPath, args, { ...app.options, encoding: "utf8" });

/** Runs the commands that the guide shows for a program. Each must print what the guide says. */
function replay(program) {
  const shown = codeBlocks(GUIDE, "console").find((block) => block.startsWith(`$ node ${program} `));
  return [...shown.matchAll(/^\$ node (.*)\n([^$]*)/gm)].map(([, command, printed]) => {
    const result = node(...command.split(" "));
    assert.equal(result.stdout, printed, result.stderr);
    return result;
  });
}

test("each program of the guide has a test here", () => {
  assert.deepEqual(programs, ["webcam.html", "kiosk.jsx", "kiosk.html", "check.mjs", "library.mjs", "photo.html"]);
});

test("the webcam page and the kiosk", async (t) => {
  const { page, faults, go, press, see, drawn } = await openTab(t, ["camera"]);
  const labels = async () => (await drawn()).map(({ label }) => label);
  const greetings = async () => (await page.getByRole("listitem").allTextContents()).sort();
  const running = async () => ({
    cameras: await page.evaluate(() => seen.tracks.filter(({ readyState }) => readyState === "live").length),
    workers: page.workers().length,
  });
  /** It comes to be so, and still is after many more frames. */
  async function settles(ask, expected) {
    await until(ask, expected);
    await sleep(1000);
    await until(ask, expected);
  }

  await t.test("the page enrols somebody who is in view, and then names them", async () => {
    await film(ADA);
    await go("webcam.html");
    await until(labels, ["?"]);
    await page.getByLabel("Name").fill("Ada");
    await press("Enrol");
    await see("Turn a little");
    await see("Ada is enrolled.");
    await until(labels, ["Ada"]);
  });

  await t.test("after a reload it names them and not a stranger, in a mirror image", async () => {
    await film(ADA, STRANGER);
    await page.reload();
    await settles(labels, ["?", "Ada"]);
    // The film has Ada's face at (166, 240), in a frame that is 640 wide.
    assert.ok(distance(centreOf((await drawn())[1].box), { x: 640 - 166, y: 240 }) < 20);
  });

  await t.test("the kiosk greets them, with one camera and one worker under StrictMode", async () => {
    await go("kiosk.html");
    await settles(greetings, ["Welcome, Ada", "Welcome, visitor"]);
    await until(running, { cameras: 1, workers: 1 });
  });

  await t.test("a closed kiosk leaves nothing running, even if it was still starting, and opens again", async () => {
    await press("Close");
    await until(running, { cameras: 0, workers: 0 });
    await press("Open");
    await press("Close");
    await settles(running, { cameras: 0, workers: 0 });
    await press("Open");
    await until(greetings, ["Welcome, Ada", "Welcome, visitor"]);
    assert.equal(await page.getByRole("alert").count(), 0);
  });

  await t.test("the page forgets them", async () => {
    await go("webcam.html");
    await until(labels, ["?", "Ada"]);
    await page.getByLabel("Name").fill("Ada");
    await press("Forget");
    await see("Ada is forgotten.");
    await until(labels, ["?", "?"]);
  });

  assert.deepEqual(faults, []);
});

test("both say so when the camera is refused", async (t) => {
  const { page, faults, go, see } = await openTab(t);
  for (const name of ["webcam.html", "kiosk.html"]) {
    await go(name);
    await see("The camera was refused.");
  }
  await until(() => page.workers().length, 0);
  assert.deepEqual(faults, []);
});

test("the check accepts the person of a stored template, and nobody else", async () => {
  assert.deepEqual(
    replay("check.mjs").map(({ status }) => status),
    [0, 0, 1],
  );
  await sharp({ create: { width: 64, height: 64, channels: 3, background: "grey" } }).toFile(app.path("wall.jpg"));
  for (const [args, message] of [
    [["check", "Grace", "grace-1.jpg"], /^Grace is not registered/],
    [["check", "Ada", GROUP_PHOTO], /3 faces/],
    [["register", "Ada", "wall.jpg"], /^There is no face/],
  ]) {
    const { status, stderr } = node("check.mjs", ...args);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("the library sorts a folder by person, and passes over a damaged file", () => {
  mkdirSync(app.path("photos"));
  for (const name of ["ada-1.jpg", "ada-2.jpg", "grace-1.jpg"]) cpSync(app.path(name), app.path("photos", name));
  cpSync(GROUP_PHOTO, app.path("photos/party.jpg"));
  for (const name of ["broken.jpg", "notes.txt"]) writeFileSync(app.path("photos", name), "text");
  const [{ status, stderr }] = replay("library.mjs");
  assert.equal(status, 0);
  assert.match(stderr, /^Skipped broken\.jpg: .*\n$/);
});

test("the port from face-api draws each face's box, name and landmarks", async (t) => {
  const { page, faults, go, see, drawn } = await openTab(t);
  await go("photo.html");
  await see("Choose a photo.");
  await page.getByLabel("Photo").setInputFiles(GROUP_PHOTO);
  await see("Found:");
  const faces = await drawn();
  assert.deepEqual(
    faces.map(({ label }) => label),
    ["Ada", "unknown", "Grace"],
  );
  for (const [index, middle] of [ADA, STRANGER, GRACE].entries()) {
    const { box, dots } = faces[index];
    assert.ok(distance(centreOf(box), middle) < 40);
    assert.equal(dots.filter((dot) => distance(dot, middle) < box.height).length, 468);
  }
  assert.deepEqual(faults, []);
});
