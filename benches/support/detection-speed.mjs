// The whole path of a frame in Chromium, beside face-api on its WebAssembly back end.
import { statSync } from "node:fs";
import { at } from "../../scripts/lib/shell.mjs";
import { byPerson, dataSet, shared } from "../../tests/support/data.mjs";
import { openPage } from "../../tests/support/page.mjs";
import { median, megabytes, ms, table, times } from "./measure.mjs";
import { npmPeer } from "./peers.mjs";

export const served = ({ image }) => image.replace(shared(), "/shared").replaceAll("\\", "/");
export const callInPage = (page, name, input) =>
  page.evaluate(async ([name, input]) => (await import("/pages/frames.js"))[name](input), [name, input]);

/** In a new profile, so that nothing is cached. Counts the bytes of each of the library's files once. */
async function firstAnswer({ browser, url, folders }, input) {
  const [context, paths] = [await browser.newContext(), new Set()];
  const page = await context.newPage();
  page.on("request", (request) => paths.add(new URL(request.url()).pathname));
  await page.goto(url);
  const time = await callInPage(page, "timeFirstAnswer", input).finally(() => context.close());
  const sizes = Object.entries(folders).flatMap(([prefix, folder]) =>
    [...paths]
      .filter((path) => path.startsWith(prefix))
      .map((path) => statSync(`${folder}/${path.slice(prefix.length)}`).size),
  );
  return { time, bytes: sizes.reduce((sum, size) => sum + size) };
}

/** A page that can load ownface, face-api and benches/pages/frames.js. */
export async function openPeersPage() {
  const folders = {
    "/ownface/": at("dist"),
    "/face-api/": at("node_modules/@vladmandic/face-api"),
    "/tfjs/": npmPeer("@tensorflow/tfjs-backend-wasm", "4.22.0"),
  };
  return { folders, ...(await openPage({ routes: { ...folders, "/pages/": at("benches/pages") } })) };
}

export async function printFrameSpeed() {
  const session = await openPeersPage();
  try {
    const photos = dataSet("caltech")
      .filter((_, index) => index % 12 === 0)
      .map(served);
    const gallery = [...byPerson(dataSet("lfw/train")).values()].slice(0, 100).map(([first]) => served(first));
    const measured = await callInPage(session.page, "timeFrames", { photos, gallery });
    const loads = { ownface: [], "face-api": [] };
    for (let round = 0; round < 5; round++) {
      for (const [library, list] of Object.entries(loads)) {
        list.push(await firstAnswer(session, { library, photo: "/shared/inputs/plain.jpg" }));
      }
    }
    const row = (name, ours, theirs, unit = ms) => {
      const [a, b] = [ours, theirs].map(median);
      return [name, unit(a), unit(b), times(b / a)];
    };
    const loaded = (key) => Object.values(loads).map((list) => list.map((load) => load[key]));
    table(
      "A 640x480 picture with one face in Chromium, beside face-api's tiny detector",
      ["", "ownface", "face-api", "Ratio"],
      [
        row("Pixels to aligned crop: `minFace: 0.2`; 160 px", measured.alignNear, measured.peerAlign160),
        row("Pixels to aligned crop: defaults; its default 416 px", measured.alignDefaults, measured.peerAlign416),
        row("Pixels to name among 100: `minFace: 0.2`; 160 px", measured.identifyNear, measured.peerIdentify),
        row("The same on video, mean frame", measured.identifyVideo, measured.peerIdentify),
        row("Load to first answer, from loopback", ...loaded("time")),
        row("Download for a webcam, uncompressed", ...loaded("bytes"), megabytes),
      ],
    );
  } finally {
    await session.close();
  }
}
