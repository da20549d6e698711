import assert from "node:assert/strict";
import { after, test } from "node:test";
import { byPerson, dataSet, needsData, shared } from "../support/data.mjs";
import { openPage } from "../support/page.mjs";
import { overlap } from "../support/transform.mjs";

const { page, close } = await openPage();
after(close);

const requests = [];
page.on("request", (request) => requests.push(request.url()));

const setUp = () =>
  page.evaluate(async () => {
    globalThis.faces = await (await import("/ownface/browser/index.js")).createRecognizer();
    globalThis.load = async (url) => createImageBitmap(await (await fetch(url)).blob());
    globalThis.canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
    globalThis.draw = (...placed) => {
      const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#789" });
      context.fillRect(0, 0, 640, 480);
      for (const [picture, ...box] of placed) context.drawImage(picture, ...box);
      return canvas;
    };
    globalThis.onFrame = async (call, milliseconds) => {
      const frame = new VideoFrame(canvas, { timestamp: Math.round(1000 * milliseconds) });
      return faces[call](frame).finally(() => frame.close());
    };
  });
await setUp();

const served = (path) => path.replace(shared(), "/shared").replaceAll("\\", "/");

test(
  "a moving face is followed, a newcomer is noticed in half a second, and no group model is fetched",
  needsData,
  async () => {
    const frames = await page.evaluate(async () => {
      const [photo, frames] = [await load("/shared/inputs/plain.jpg"), []];
      for (let frame = 0; frame < 35; frame++) {
        const newcomer = frame < 20 ? [] : [[photo, 370, 280, 270, 180]];
        draw([photo, 2 * frame - 80, 0, 450, 300], ...newcomer);
        frames.push([await onFrame("detect", (frame * 1000) / 30), await faces.detect(canvas, { minFace: 0.15 })]);
      }
      return frames;
    });
    for (const [followed, alone] of frames) assert.ok(overlap(followed[0].box, alone[0].box) > 0.9);
    assert.deepEqual([frames[19][0].length, frames[34][0].length], [1, 2]);
    assert.ok(requests.some((url) => url.includes("blazeface-short")));
    assert.ok(!requests.some((url) => url.includes("blazeface-full")));
  },
);

test("somebody who takes another's place gets the descriptor that they would get alone", needsData, async () => {
  const people = [...byPerson(dataSet("orl")).values()].map(([{ image }]) => served(image));
  const distances = await page.evaluate(async (people) => {
    const distances = [];
    for (const [index, url] of people.entries()) {
      const [{ image }] = await faces.align(await (await fetch(url)).blob());
      const rgba = Uint8ClampedArray.from({ length: 112 * 112 * 4 }, (_, i) =>
        i % 4 === 3 ? 255 : image.data[i - (i >> 2)],
      );
      // Aligned crops put each person's eyes just where the last one's were.
      draw([await createImageBitmap(new ImageData(rgba, 112)), 200, 120, 240, 240]);
      const [[followed], [alone]] = [
        await onFrame("describe", 5000 + 33 * index),
        await faces.describe(canvas, { minFace: 0.15 }),
      ];
      distances.push(1 - followed.descriptor.reduce((sum, value, i) => sum + value * alone.descriptor[i], 0));
    }
    return distances;
  }, people);
  assert.ok(Math.max(...distances) < 1e-4, `${Math.max(...distances)}`);
});

/** Plays the canvas in a <video>, on which the person opens their mouth when asked, if `obeys`. */
const unlockOnVideo = (obeys) =>
  page.evaluate(async (obeys) => {
    const [closed, open] = await Promise.all(
      ["normal", "surprised"].map((look) => load(`/shared/data/yale-a/subject01/subject01.${look}`)),
    );
    if (!(await faces.names()).length) await faces.enroll("Ada", [closed, open]);
    let asked;
    const paint = () => draw([obeys && asked === "open-mouth" ? open : closed, 0, 0, 640, 480]);
    const painting = setInterval(paint, 30);
    const video = Object.assign(document.createElement("video"), { muted: true, srcObject: paint().captureStream() });
    video.play();
    const giveUp = new AbortController();
    const onPrompt = ({ ask }) => {
      asked = ask;
      if (!obeys && ask === "open-mouth") giveUp.abort();
    };
    const result = faces.unlock("Ada", video, { challenges: ["open-mouth"], onPrompt, signal: giveUp.signal });
    return result.catch(({ code }) => ({ reason: code })).finally(() => clearInterval(painting));
  }, obeys);

test("unlock watches a video, and neither cancelling nor reloading escapes the wait", needsData, async () => {
  assert.equal((await unlockOnVideo(true)).unlocked, true);
  for (let failure = 0; failure < 5; failure++) assert.equal((await unlockOnVideo(false)).reason, "cancelled");
  await page.reload();
  await setUp();
  const { reason, retryAfter } = await unlockOnVideo(true);
  assert.ok(reason === "locked-out" && retryAfter > 0);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /Ada/);
  assert.equal(await page.evaluate(() => faces.erase().then(() => localStorage.length)), 0);
});
