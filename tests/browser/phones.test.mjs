// What a phone does to a page, as far as Chromium can act it out.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { DRAWING_ROUTES, openPage } from "../support/page.mjs";

const { page, browser, close } = await openPage({ routes: DRAWING_ROUTES });
after(close);

await page.evaluate(async () => {
  Object.assign(globalThis, await import("/support/drawn.js"));
  globalThis.faces = await (await import("/ownface/browser/index.js")).createRecognizer({
    ...FOR_DRAWINGS,
    store: "phone",
  });
  await faces.enroll("Ada", portrait([ADA]));
});

test("a camera's frame that is stored on its side, or mirrored, gives the box that it shows", async () => {
  const boxes = await page.evaluate(async () => {
    const upright = new OffscreenCanvas(480, 640);
    upright.getContext("2d").drawImage(portrait([ADA], { width: 300, height: 300 }), 20, 250);
    const sideways = new OffscreenCanvas(640, 480).getContext("2d");
    sideways.setTransform(0, -1, 1, 0, 0, 480);
    sideways.drawImage(upright, 0, 0);
    const frames = [false, true].map(
      (flip, timestamp) => new VideoFrame(sideways.canvas, { timestamp: 1e6 * timestamp, rotation: 90, flip }),
    );
    const found = await Promise.all([upright, ...frames].map((image) => faces.identify(image)));
    return found.map(([{ name, box }]) => [name, box.x + box.width / 2, box.y]);
  });
  const [[, x, y]] = boxes;
  for (const [index, middle] of [x, x, 480 - x].entries()) {
    assert.ok(boxes[index][0] === "Ada" && Math.hypot(boxes[index][1] - middle, boxes[index][2] - y) < 5, `${boxes}`);
  }
});

test("after a frozen tab resumes, a newcomer never has the earlier name, and the store works", {
  skip: process.platform === "win32",
}, async () => {
  await page.evaluate(async () => {
    Object.assign(globalThis, { camera: await drawnCamera([ADA]), story: [], wasFrozen: false });
    const onFrame = ([track]) => story.push({ name: track?.name, isAfter: wasFrozen });
    globalThis.watch = await faces.watch(camera.video, { onFrame });
    await until(() => story.at(-1)?.name === "Ada");
    let last = Date.now();
    setInterval(() => {
      if (Date.now() - last > 1900 && !wasFrozen) {
        wasFrozen = true;
        camera.show([BOB]);
      }
      last = Date.now();
    }, 10);
  });
  // As a phone does, the page's process is stopped outright, with its worker.
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const pages = processInfo.filter(({ type }) => type === "renderer");
  for (const { id } of pages) process.kill(id, "SIGSTOP");
  await sleep(2000);
  for (const { id } of pages) process.kill(id, "SIGCONT");
  const names = await page.evaluate(async () => {
    await until(() => story.filter(({ isAfter }) => isAfter).length > 20);
    await faces.enroll("Bob", camera.video);
    await until(() => story.at(-1).name === "Bob");
    await watch.stop();
    return story.filter(({ isAfter }) => isAfter).map(({ name }) => name);
  });
  // The frame that was in flight, and one that the video still held, may be from before.
  assert.ok(!names.slice(3).includes("Ada"), `${names}`);
});
