// Long use of a recognizer, in Node and in Chromium. Each runner has `frames(count)` and `rounds(count)`,
// which return how many answers were right, and `memory()`, which collects garbage and returns bytes.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createRecognizer } from "ownface";
import { decode } from "ownface/classic";
import { at } from "../../scripts/lib/shell.mjs";
import { shared } from "./data.mjs";
import { watchWasmMemory } from "./memory.mjs";
import { openPage } from "./page.mjs";

const PHOTO = "inputs/plain.jpg";
const WORKER = "/ownface/assets/faces-worker.js";

/** Runs in the page too, so it names nothing outside itself. */
async function loops(create, photo, frame) {
  const enrolled = async () => {
    const faces = await create({ minFace: 0.2 });
    await faces.enroll("Ada", photo);
    return faces;
  };
  const isNamed = async (faces) => (await faces.identify(frame))[0]?.name === "Ada";
  const lasting = await enrolled();
  // An app may well hold on to a recognizer that it has disposed.
  const disposed = [];
  return {
    async frames(count) {
      let right = 0;
      for (let i = 0; i < count; i++) right += await isNamed(lasting);
      return right;
    },
    async rounds(count) {
      let right = 0;
      for (let i = 0; i < count; i++) {
        disposed.push(await enrolled());
        right += await isNamed(disposed.at(-1));
        await disposed.at(-1).dispose();
      }
      return right;
    },
  };
}

/** Collects garbage, and lets finalizers run. */
export async function collect() {
  setFlagsFromString("--expose-gc");
  for (let pass = 0; pass < 3; pass++) await sleep(20).then(runInNewContext("gc"));
}

export async function inNode() {
  const photo = await decode(shared(PHOTO));
  const wasmBytes = watchWasmMemory();
  const memory = async () => {
    await collect();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return wasmBytes() + heapUsed + arrayBuffers;
  };
  return { ...(await loops(createRecognizer, photo, photo)), memory, pids: () => [process.pid], close() {} };
}

/** The frames come from a playing <video>, and the work is done in a worker. */
export async function inChromium() {
  // Only an isolated page may measure its memory, and even that leaves out WebAssembly's.
  const headers = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
  const isolated = (handle) => (request, response) => handle(request, response.setHeaders(new Headers(headers)));
  const routes = {
    "/": isolated((_request, response) => response.writeHead(200, { "content-type": "text/html" }).end()),
    [WORKER]: isolated((_request, response) =>
      response
        .writeHead(200, { "content-type": "text/javascript" })
        .end(`globalThis.wasmBytes = (${watchWasmMemory})();${readFileSync(at("dist/assets/faces-worker.js"))}`),
    ),
  };
  const { page, browser, close } = await openPage({
    routes,
    args: ["--enable-blink-features=ForceEagerMeasureMemory"],
  });
  await page.evaluate(`globalThis.loops = ${loops}; undefined`);
  await page.evaluate(async (path) => {
    const { createRecognizer } = await import("/ownface/browser/index.js");
    const photo = await createImageBitmap(await (await fetch(path)).blob());
    const canvas = Object.assign(document.createElement("canvas"), { width: photo.width, height: photo.height });
    setInterval(() => canvas.getContext("2d").drawImage(photo, 3 * Math.sin(performance.now() / 500), 0), 33);
    const video = Object.assign(document.createElement("video"), { srcObject: canvas.captureStream(), muted: true });
    await video.play();
    globalThis.runner = await loops(createRecognizer, photo, video);
  }, `/shared/${PHOTO}`);
  const session = await browser.newBrowserCDPSession();
  return {
    frames: (count) => page.evaluate((count) => runner.frames(count), count),
    rounds: (count) => page.evaluate((count) => runner.rounds(count), count),
    async memory() {
      // A worker that was told to stop is listed until it has.
      for (let tries = 0; page.workers().length > 1 && tries < 100; tries++) await sleep(100);
      const heaps = page.evaluate(async () => (await performance.measureUserAgentSpecificMemory()).bytes);
      const parts = await Promise.all([heaps, ...page.workers().map((worker) => worker.evaluate(() => wasmBytes()))]);
      return parts.reduce((sum, bytes) => sum + bytes);
    },
    pids: async () => (await session.send("SystemInfo.getProcessInfo")).processInfo.map(({ id }) => id),
    close,
  };
}
