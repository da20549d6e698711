import assert from "node:assert/strict";
import { after, test } from "node:test";
import { needsData } from "../support/data.mjs";
import { openPage } from "../support/page.mjs";

const { page, close } = await openPage();
after(close);
page.setDefaultTimeout(120_000);

const until = (holds) => page.waitForFunction(holds, undefined, { polling: 20 });
const story = () => page.evaluate(() => story);

test("a watch on a <video>", needsData, async (t) => {
  await page.evaluate(async () => {
    const load = async (person, sitting) =>
      (await fetch(`/shared/data/pointing04/${person}/series${sitting}-pan+0.jpg`)).blob();
    globalThis.faces = await (await import("/ownface/browser/index.js")).createRecognizer();
    for (const person of ["01", "02"]) await faces.enroll(person, await load(person, 1));
    globalThis.video = Object.assign(document.createElement("video"), { muted: true, autoplay: true });
    globalThis.film = async (person, width, height) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const picture = await createImageBitmap(await load(person, 2));
      const paint = () =>
        canvas.getContext("2d").drawImage(picture, width / 2 - (2 * height) / 3, 0, (4 * height) / 3, height);
      paint();
      clearInterval(globalThis.painting);
      globalThis.painting = setInterval(paint, 33);
      video.srcObject = canvas.captureStream();
      await video.play();
    };
    Object.assign(globalThis, { story: [], frames: 0, tracks: [] });
    const note = (kind) => (track) => story.push(`${kind} ${track.id} ${track.name}`);
    const onFrame = (tracks) => Object.assign(globalThis, { tracks, frames: globalThis.frames + 1 });
    globalThis.watch = await faces.watch(video, { onFrame, onName: note("name"), onLeave: note("leave") });
  });

  await t.test("waits for a picture, and names the person", async () => {
    await until(() => globalThis.frames > 1);
    await page.evaluate(() => film("01", 640, 480));
    await until(() => tracks[0]?.name);
    assert.deepEqual(await story(), ["name 1 01"]);
  });

  await t.test("takes no frame in a hidden tab", async () => {
    const taken = await page.evaluate(async () => {
      Object.defineProperty(document, "hidden", { value: true, configurable: true });
      // This is answered after the frame that may be in flight.
      await faces.names();
      const before = globalThis.frames;
      await new Promise((resolve) => setTimeout(resolve, 500));
      delete document.hidden;
      return globalThis.frames - before;
    });
    assert.equal(taken, 0);
  });

  await t.test("goes on with another camera of another size", async () => {
    await page.evaluate(() => film("02", 360, 400));
    await until(() => tracks[0]?.name === "02" && story.includes("leave 1 01"));
    assert.ok(await page.evaluate(() => tracks[0].box.x + tracks[0].box.width < 360));
  });

  await t.test("ends the visit when the camera does", async () => {
    await page.evaluate(() => Object.assign(video, { srcObject: null }).load());
    await until(() => /^leave \d+ 02$/.test(story.at(-1)));
    await page.evaluate(() => watch.stop());
  });

  await t.test("frames that are not awaited are refused, and not answered late", async () => {
    const outcomes = await page.evaluate(async () => {
      await film("01", 640, 480);
      const calls = Array.from({ length: 300 }, () => faces.identify(video));
      return (await Promise.allSettled(calls)).map(({ value, reason }) => reason?.code ?? value[0].name);
    });
    assert.deepEqual(outcomes, [...Array(16).fill("01"), ...Array(284).fill("busy")]);
  });
});
