// Photo libraries: how well and how fast faces are grouped, and photos a second beside OpenCV and face-api.
// Name sections to run only those: `node benches/library.mjs grouping`.
import { readdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { createRecognizer } from "../dist/node/index.js";
import { at } from "../scripts/lib/shell.mjs";
import { dataSet, SFACE, shared } from "../tests/support/data.mjs";
import { fairFace } from "../tests/support/groups.mjs";
import { callInPage, openPeersPage, served } from "./support/detection-speed.mjs";
import { percent, table } from "./support/measure.mjs";
import { pythonPeer, withOneInput } from "./support/peers.mjs";

const YUNET = { preset: "yunet", source: shared("models/face_detection_yunet_2023mar.onnx") };

async function describeAll(faces, paths, options) {
  const photos = [];
  for await (const { index, faces: found } of faces.describeAll(paths, options)) photos[index] = found ?? [];
  return photos;
}

async function timed(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The pairs within some lists that have the same key. */
function pairs(lists, key) {
  const within = (list) => {
    const counts = new Map();
    return list.reduce((sum, item) => sum + counts.set(key(item), (counts.get(key(item)) ?? -1) + 1).get(key(item)), 0);
  };
  return lists.reduce((sum, list) => sum + within(list), 0);
}

const sections = {
  async grouping() {
    const rows = [];
    for (const [name, model] of Object.entries({ compact: undefined, sface: SFACE })) {
      const faces = await createRecognizer({ model, minFace: 0.15 });
      for (const set of ["lfw/test", "fiw", "caltech"]) {
        const samples = dataSet(set);
        const photos = await describeAll(
          faces,
          samples.map(({ image }) => image),
          { face: "central" },
        );
        const groups = (await faces.group(photos)).map((group) => group.map(({ photo }) => samples[photo].label));
        const [right, joined] = [pairs(groups, String), pairs(groups, () => "")];
        rows.push([
          `\`${name}\``,
          set,
          percent(right / joined),
          percent(right / pairs([samples], ({ label }) => label)),
        ]);
      }
      await faces.dispose();
    }
    table("Pairs of faces that are put in one group", ["Model", "Set", "Precision", "Recall"], rows);
  },

  async scale() {
    const faces = await createRecognizer({ minFace: 0.15 });
    const paths = [...dataSet("lfw/train"), ...fairFace("train").slice(0, 5100)].map(({ image }) => image);
    const real = (await describeAll(faces, paths, { face: "central" })).flat().map(({ template }) => [{ template }]);
    const rows = [];
    // Past these 10,000, each face comes ten times, as in a burst of shots.
    for (const count of [10_000, 100_000]) {
      const photos = Array.from({ length: count }, (_, index) => real[index % real.length]);
      const before = process.memoryUsage.rss();
      let peak = before;
      const onProgress = () => (peak = Math.max(peak, process.memoryUsage.rss()));
      const seconds = await timed(() => faces.group(photos, { onProgress }));
      rows.push([count.toLocaleString("en"), `${seconds.toFixed(1)} s`, `${Math.round((peak - before) / 1e6)} MB`]);
    }
    table("`group` in Node", ["Faces", "Time", "Memory added"], rows);
    await faces.dispose();
  },

  async photos() {
    const [cores, embedder] = [availableParallelism(), at(".cache/peers/sface.onnx")];
    writeFileSync(embedder, withOneInput(SFACE.source));
    const wider = readdirSync(shared("data/wider"), { recursive: true }).filter((file) => file.endsWith(".jpg"));
    const sets = {
      "Caltech's portraits": [1, 2].flatMap(() => dataSet("caltech").map(({ image }) => image)),
      "WIDER's groups": [1, 2, 3].flatMap(() => wider.map((file) => shared("data/wider", file))),
    };
    const ours = (options) => async (paths) => {
      const faces = await createRecognizer(options);
      return timed(() => describeAll(faces, paths)).finally(() => faces.dispose());
    };
    const urlsOf = (paths) => paths.map((image) => served({ image }));
    /** Each of `pages` takes its share of the photos, so that face-api has every core too. */
    const inChromium = (name, pages) => async (paths) => {
      const opened = await Promise.all(Array.from({ length: pages }, openPeersPage));
      const share = (part) => urlsOf(paths.filter((_, index) => index % pages === part));
      const seconds = await Promise.all(opened.map(({ page }, part) => callInPage(page, name, share(part))));
      await Promise.all(opened.map(({ close }) => close()));
      return Math.max(...seconds);
    };
    const contenders = {
      "`describeAll`, one worker": ours({ workers: 1 }),
      "`describeAll`": ours({}),
      "`describeAll` with YuNet": ours({ detector: YUNET }),
      "`describeAll` in Chromium": inChromium("timePhotos", 1),
      "face-api in Chromium, a page a core": inChromium("timePhotosWithFaceApi", cores),
      "OpenCV in Python, YuNet and SFace": (paths) =>
        pythonPeer("yunet.py", { detector: YUNET.source, embedder, paths, threads: cores }).seconds,
    };
    const rows = [];
    for (const [name, measure] of Object.entries(contenders)) {
      rows.push([name]);
      for (const paths of Object.values(sets)) rows.at(-1).push((paths.length / (await measure(paths))).toFixed(1));
    }
    table(`Photos a second, from files to descriptors, on ${cores} cores`, ["", ...Object.keys(sets)], rows);
  },
};

const chosen = process.argv.slice(2);
for (const name of chosen.length ? chosen : Object.keys(sections)) await sections[name]();
