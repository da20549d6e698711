// Watch in Chromium, on a 640x480 camera at 30 frames a second: its frame rate, and its share of one core.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fakeCamera } from "../tests/support/camera.mjs";
import { turned } from "../tests/support/film.mjs";
import { openPage } from "../tests/support/page.mjs";
import { remap } from "../tests/support/transform.mjs";
import { median, ms, percent, table } from "./support/measure.mjs";

const [PEOPLE, SECONDS] = [["01", "02", "04", "07"], 4];
const SFACE = { preset: "sface", source: "/shared/models/face_recognition_sface_2021dec_int8bq.onnx" };

/** So many people side by side, each turned by `degrees`. */
function scene(count, degrees) {
  const size = { width: 640, height: 480 };
  const parts = PEOPLE.slice(0, count).map((person, place) => {
    const photo = turned(person, 2, degrees);
    const [left, zoom] = [(640 * (place + 0.5)) / count, (count > 1 ? 280 : 480) / photo.height];
    return remap(photo, size, (x, y) => [photo.width / 2 + (x - left) / zoom, photo.height / 2 + (y - 240) / zoom]);
  });
  const owner = (index) => parts[Math.floor(((Math.floor(index / 3) % 640) * count) / 640)];
  return { ...size, data: parts[0].data.map((_, index) => owner(index).data[index]) };
}

const folder = mkdtempSync(join(tmpdir(), "ownface-live-"));
const camera = fakeCamera(folder);
await camera.film([scene(1, 0)]);
const { page, browser, close } = await openPage({ args: [...camera.args, "--use-fake-ui-for-media-stream"] });
const devTools = await browser.newBrowserCDPSession();

/** The seconds that the page's process, with its worker, has computed. */
async function busy() {
  const { processInfo } = await devTools.send("SystemInfo.getProcessInfo");
  return processInfo.filter(({ type }) => type === "renderer").reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

async function measure(model, count, turns) {
  await camera.film(
    turns.map((degrees) => scene(count, degrees)),
    { rate: 30, framesEach: turns.length > 1 ? 8 : 1 },
  );
  await page.evaluate(
    async ([model, people]) => {
      const { createRecognizer, openCamera } = await import("/ownface/browser/index.js");
      const [faces, video] = [await createRecognizer({ model }), document.createElement("video")];
      for (const name of people) {
        await faces.enroll(name, await (await fetch(`/shared/data/pointing04/${name}/series1-pan+0.jpg`)).blob());
      }
      const camera = await openCamera(document.body.appendChild(video));
      const onFrame = (tracks, taken) => globalThis.seen?.push([taken, tracks.filter(({ name }) => name).length]);
      await faces.watch(video, { onFrame });
      globalThis.end = () => faces.dispose().then(() => video.remove(camera.stop()));
      await new Promise((resolve) => setTimeout(resolve, 1500));
      globalThis.seen = [];
    },
    [model, PEOPLE],
  );
  const [before, start] = [await busy(), performance.now()];
  await new Promise((resolve) => setTimeout(resolve, 1000 * SECONDS));
  const [seen, seconds] = [await page.evaluate(() => seen), (performance.now() - start) / 1000];
  const share = ((await busy()) - before) / seconds;
  await page.evaluate(() => end());
  const [times, named] = [0, 1].map((column) => seen.map((frame) => frame[column]));
  return [`${median(named)} of ${count}`, (seen.length / seconds).toFixed(1), ms(median(times)), percent(share, 0)];
}

try {
  const rows = [];
  for (const [name, model, count] of [
    ["compact", undefined, 1],
    ["compact", undefined, 4],
    ["sface", SFACE, 1],
  ]) {
    rows.push([`\`${name}\``, "Still", ...(await measure(model, count, [0]))]);
    rows.push([`\`${name}\``, "Turning", ...(await measure(model, count, [0, 15, 0, -15]))]);
  }
  table("`watch` on a camera", ["Model", "Heads", "Named", "Frames a second", "A frame", "Share of one core"], rows);
} finally {
  await close();
  rmSync(folder, { recursive: true });
}
