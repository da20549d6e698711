// The demo page in Chromium: its frame rate with a 30 Hz camera, and long tasks on its main thread.
import { shared } from "../tests/support/data.mjs";
import { openDemo, photosOf } from "../tests/support/demo.mjs";
import { median, ms, table } from "./support/measure.mjs";

const CAMERA_RATE = 30;
const WATCH_MS = 4000;

/** Runs in the page. Counts the frames that go to a worker and come back, and records every task over 50 ms. */
function instrument() {
  const record = { tasks: [], frames: [] };
  globalThis.record = record;
  new PerformanceObserver((list) => record.tasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: "longtask",
  });
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (request, transfer) {
    if (request.method === "continueWatch") {
      const start = performance.now();
      const answered = () => record.frames.push(performance.now() - start);
      this.addEventListener("message", answered, { once: true });
    }
    postMessage.call(this, request, transfer);
  };
}

const endings = [];
const film = [0, 1, 3].map((index) => photosOf("p01")[index]);
const demo = await openDemo({ after: (end) => endings.push(end) }, { film, modelFolders: [shared("models")] });
const { page, press, see } = demo;

/** Playwright's own waiting runs on the page's main thread, so the page is watched through one cheap observer. */
const until = (selector, text) =>
  page.evaluate(
    ([selector, text]) =>
      new Promise((resolve) => {
        const element = document.querySelector(selector);
        const check = () => element.textContent.includes(text) && resolve();
        new MutationObserver(check).observe(element, { childList: true, subtree: true });
        check();
      }),
    [selector, text],
  );
const click = (selector) => page.evaluate((selector) => document.querySelector(selector).click(), selector);

async function measure(work) {
  const start = await page.evaluate(() => {
    Object.assign(record, { tasks: [], frames: [] });
    return performance.now();
  });
  await work();
  return page.evaluate((start) => ({ ...record, seconds: (performance.now() - start) / 1000 }), start);
}

const longTasks = ({ tasks }) => (tasks.length ? `${tasks.length}, up to ${ms(Math.max(...tasks))}` : "0");

try {
  await page.evaluate(instrument);
  await see("#no-people", "Nobody");
  const jobs = [];
  const job = async (name, selector, done, text) => {
    const result = await measure(() => click(selector).then(() => until(done, text)));
    jobs.push([name, `${result.seconds.toFixed(1)} s`, longTasks(result)]);
  };

  await demo.camera.film(film, { rate: CAMERA_RATE, framesEach: 15 });
  await press("Start camera");
  await see("#faces", "Stranger");
  await page.locator("#name").fill("Ada");
  await job("Guided enrolment", "#enrol-button", ".notices", "Enrolled Ada");

  const rows = [];
  for (const method of ["compact", "fisher-lbp", "eigenfaces", "neural"]) {
    await demo.useMethod(method);
    await see(".box.known", "Ada");
    const result = await measure(() => new Promise((resolve) => setTimeout(resolve, WATCH_MS)));
    const rate = (result.frames.length / result.seconds).toFixed(1);
    rows.push([method, rate, ms(median(result.frames)), longTasks(result)]);
  }
  table(
    `The demo on a 640x480 camera at ${CAMERA_RATE} frames a second`,
    ["Method", "Frames a second", "A frame in the worker", "Tasks over 50 ms"],
    rows,
  );

  await demo.useMethod("compact");
  await press("Stop camera");
  await job("Sample photos: enrol four people", "#samples", ".notices", "sample people");
  await demo.go("Albums");
  const sorting = await measure(async () => {
    await page.locator("#album-folder-files").setInputFiles(shared("data/lfw/train"));
    await until("#album-summary", "albums");
  });
  jobs.push(["Albums: sort LFW's 4,947 training photos", `${sorting.seconds.toFixed(1)} s`, longTasks(sorting)]);
  await demo.go("Lab");
  await job("Lab: load ORL, train, compare", "#sample-set", "#compare-summary", "400 images");
  await job("Lab: draw faces, train, compare", "#drawn-set", "#compare-summary", "200 images");
  table("The demo's other work", ["Job", "Time", "Tasks over 50 ms"], jobs);
} finally {
  for (const end of endings) await end();
}
