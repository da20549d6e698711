// Eigenfaces, Fisherfaces and LBPH beside native OpenCV: answers, accuracy, speed and growth.
// Name sections to run only those: `node benches/classic.mjs speed`.
import { train } from "../dist/node/classic.js";
import { at, output } from "../scripts/lib/shell.mjs";
import { dataSet, shuffled, split, yaleB } from "../tests/support/data.mjs";
import { openPage } from "../tests/support/page.mjs";
import { seeded } from "../tests/support/synthetic.mjs";
import { timeClassic } from "./support/classic-speed.mjs";
import { decoded } from "./support/images.mjs";
import { mean, megabytes, ms, percent, table, times } from "./support/measure.mjs";
import { pythonPeer } from "./support/peers.mjs";

const METHODS = ["eigenfaces", "fisherfaces", "lbph"];
const OPENCV = { preset: "opencv" };
const orl = dataSet("orl");
const firstFive = split(orl, 5);
const randomFives = Array.from({ length: 20 }, (_, seed) => split(orl, 5, seeded(seed)));

/** OpenCV's results on each split, with its numeric labels turned back into names. */
function opencv(method, splits, settings = {}) {
  const labels = [...new Set(splits[0].train.map(({ label }) => label))];
  const listed = (samples) => samples.map(({ image, label }) => [image, labels.indexOf(label)]);
  const jobs = splits.map(({ train, test }) => ({ method, train: listed(train), test: listed(test), ...settings }));
  return pythonPeer("classic.py", jobs).map(({ answers, ...rest }) => ({
    answers: answers?.map(([label, distance]) => ({ label: labels[label], distance })),
    ...rest,
  }));
}

async function answersOf(method, { train: samples, test }, options) {
  const model = await train(method, samples, options);
  const answers = await Promise.all(test.map(async ({ image }) => (await model.nearest(image))[0]));
  await model.dispose();
  return answers;
}

const accuracy = (answers, { test }) => mean(answers.map(({ label }, i) => Number(label === test[i].label)));

async function meanAccuracy(method, splits, options) {
  const shares = [];
  for (const one of splits) shares.push(accuracy(await answersOf(method, one, options), one));
  return percent(mean(shares), 2);
}

const forEachMethod = async (row) => {
  const rows = [];
  for (const method of METHODS) rows.push([method, ...(await row(method))]);
  return rows;
};

const sections = {
  async answers() {
    const theirs = (method, settings, from = firstFive) => opencv(method, [from], settings)[0].answers;
    const ours = (method) => answersOf(method, firstFive, OPENCV);
    const row = (name, a, b) => [
      name,
      `${a.filter(({ label }, i) => label === b[i].label).length} of ${a.length}`,
      percent(Math.max(...a.map(({ distance }, i) => Math.abs(distance / b[i].distance - 1))), 4),
      ...[a, b].map((answers) => percent(accuracy(answers, firstFive))),
    ];
    const rows = [];
    for (const method of METHODS) rows.push(row(method, await ours(method), theirs(method)));
    // 200 centred images span 199 directions. OpenCV keeps a 200th, made of rounding errors.
    const reordered = { ...firstFive, train: shuffled(firstFive.train, seeded(0)) };
    rows.push(
      row(
        "eigenfaces, OpenCV keeping 199 components",
        await ours("eigenfaces"),
        theirs("eigenfaces", { components: 199 }),
      ),
      row(
        "OpenCV's eigenfaces beside itself, samples shuffled",
        theirs("eigenfaces", {}, reordered),
        theirs("eigenfaces"),
      ),
    );
    const header = ["Method", "Same label", "Largest difference in distance", "Accuracy", "OpenCV's"];
    table('`preset: "opencv"` beside OpenCV, ORL first five', header, rows);
  },

  async accuracy() {
    const lit = [yaleB()];
    const theirs = (method, splits) =>
      percent(mean(opencv(method, splits).map(({ answers }, i) => accuracy(answers, splits[i]))), 2);
    const rows = await forEachMethod(async (method) => [
      await meanAccuracy(method, randomFives, {}),
      await meanAccuracy(method, randomFives, OPENCV),
      theirs(method, randomFives),
      await meanAccuracy(method, lit, { lighting: "normalize" }),
      theirs(method, lit),
    ]);
    const header = [
      "Method",
      "ORL, defaults",
      "ORL, `opencv` preset",
      "ORL, OpenCV",
      "Yale B, `normalize`",
      "Yale B, OpenCV",
    ];
    table("Accuracy: ORL random five (20 splits), and Yale B trained on frontal light", header, rows);
  },

  async speed() {
    const pixels = { train: decoded(firstFive.train), test: decoded(firstFive.test) };
    const { page, close } = await openPage({ routes: { "/bench/": at("benches/support") } });
    const rows = [];
    for (const method of [...METHODS, "pca"]) {
      const [peer] = opencv(method, [firstFive], { timed: true });
      const ours = method === "pca" ? "eigenfaces" : method;
      for (const preset of method === "pca" ? ["opencv"] : ["opencv", "tuned"]) {
        const inNode = await timeClassic(train, ours, pixels, { preset });
        const inPage = await page.evaluate(
          async ([method, pixels, preset]) => {
            const { timeClassic } = await import("/bench/classic-speed.mjs");
            const { train } = await import("/ownface/browser/classic.js");
            return timeClassic(train, method, pixels, { preset, worker: false });
          },
          [ours, pixels, preset],
        );
        const cells = (step) =>
          peer[step]
            ? [ms(peer[step]), ...[inNode, inPage].map((of) => `${ms(of[step])} (${times(peer[step] / of[step])})`)]
            : ["", "", ""];
        rows.push([
          method === "pca" ? "eigenfaces beside scikit-learn's PCA" : method,
          preset,
          ...cells("train"),
          ...cells("predict"),
        ]);
      }
    }
    await close();
    const header = ["Method", "Preset", "Train: peer", "Node", "Chromium", "Predict: peer", "Node", "Chromium"];
    table("Speed beside native OpenCV, 200 ORL images, one thread", header, rows);
  },

  async growth() {
    const rows = await forEachMethod((method) =>
      [500, 2000, 5000].map((count) => {
        const { time, memory, data } = JSON.parse(
          output(process.execPath, [at("benches/support/classic-growth.mjs"), method, count]),
        );
        return `${ms(time)}, ${megabytes(memory)} for ${megabytes(data)}`;
      }),
    );
    table(
      "Training with defaults on 92x112 LFW crops: time, and wasm memory for the pixels' size",
      ["Method", "500", "2,000", "5,000"],
      rows,
    );
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections)) await sections[name]();
