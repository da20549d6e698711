// Classifiers beside scikit-learn, chains of features, OpenCV's model files, and `ownface evaluate`.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { evaluate, train } from "ownface/classic";
import { fromOpenCV, toOpenCV } from "ownface/opencv";
import { at, output } from "../scripts/lib/shell.mjs";
import { dataSet, shared, split, yaleB } from "../tests/support/data.mjs";
import { seeded } from "../tests/support/synthetic.mjs";
import { decoded } from "./support/images.mjs";
import { mean, median, megabytes, ms, percent, table, time, times } from "./support/measure.mjs";
import { pythonPeer } from "./support/peers.mjs";

// OpenCV's labels are numbers, so "s7" becomes "7".
const numbered = dataSet("orl").map(({ label, image }) => ({ label: label.slice(1), image }));
const orl = decoded(numbered);

async function inTurn(items, work) {
  const results = [];
  for (const item of items) results.push(await work(item));
  return results;
}

const answers = (model, probes) => inTurn(probes, async ({ image }) => (await model.nearest(image))[0]);

function ownface(...args) {
  const quiet = { stdio: ["ignore", "pipe", "ignore"] };
  return JSON.parse(output(process.execPath, [at("dist/node/cli.js"), ...args, "--json"], quiet));
}

async function classifiers() {
  const kinds = { linear: "svm", rbf: { kind: "svm", kernel: "rbf" }, forest: "forest" };
  const splits = [0, 1, 2, 3, 4].map((seed) => split(orl, 5, seeded(seed)));
  const rows = [];
  for (const [features, method, settings] of [
    ["50 eigenfaces", "eigenfaces", { components: 50, augment: false }],
    ["LBP histograms", "lbph", { augment: false }],
  ]) {
    const described = await inTurn(splits, async (halves) => {
      const model = await train(method, halves.train, settings);
      const describe = async (samples) => ({
        labels: samples.map(({ label }) => label),
        features: await inTurn(samples, async ({ image }) => [...(await model.features(image))]),
      });
      return { train: await describe(halves.train), test: await describe(halves.test) };
    });
    const peer = pythonPeer("classifiers.py", described);
    for (const [name, classifier] of Object.entries(kinds)) {
      const own = await inTurn(splits, async (halves) => {
        const model = await train(method, halves.train, { ...settings, classifier });
        const right = (await answers(model, halves.test)).map(({ label }, i) => Number(label === halves.test[i].label));
        // Adding no samples refits the classifier and nothing else.
        return { accuracy: mean(right), ms: await time(() => model.add([]), { runs: 3, warmUp: 0 }) };
      });
      const accuracies = [own, peer[name]].map((runs) => percent(mean(runs.map(({ accuracy }) => accuracy))));
      const [ours, theirs] = [own, peer[name]].map((runs) => median(runs.map((run) => run.ms)));
      rows.push([features, name, ...accuracies, ms(ours), ms(theirs), times(theirs / ours)]);
    }
  }
  const header = ["Features", "Classifier", "Accuracy", "scikit-learn's", "Training", "scikit-learn's", "Speed"];
  table("SVM and forest on the same features, ORL random five, 5 splits", header, rows);
}

async function chains() {
  const methods = [
    { name: "LBP", method: "lbph" },
    { name: "HOG", method: "hog" },
    { name: "HOG with LBP", method: "hog", features: "hog+lbp" },
    { name: "LBP then Fisher", method: "fisherfaces", features: "lbp" },
    { name: "HOG with LBP, then Fisher", method: "fisherfaces", features: "hog+lbp" },
  ];
  const halves = yaleB();
  const yale = decoded([...halves.train, ...halves.test]);
  const test = halves.test.map((_, i) => halves.train.length + i);
  const results = [
    await evaluate(orl, { methods, random: 5, repeats: 20 }),
    await evaluate(yale, { methods, test }),
    await evaluate(yale, { methods: methods.map((method) => ({ ...method, lighting: "normalize" })), test }),
  ];
  table(
    "Features alone, joined and chained",
    ["Method", "ORL random five, 20 splits", "Yale B", "Yale B, lighting normalised"],
    methods.map(({ name }, i) => [name, ...results.map((result) => percent(result.methods[i].accuracy, 2))]),
  );
}

async function modelFiles(folder) {
  const { train: training, test } = split(numbered, 5);
  const probes = decoded(test);
  const agreement = (ours, theirs) => {
    const same = ours.filter(({ label }, i) => label === String(theirs[i][0])).length;
    const apart = Math.max(...ours.map(({ distance }, i) => Math.abs(distance / theirs[i][1] - 1)));
    return `${same} of ${ours.length}, ${percent(apart, 4)}`;
  };
  const rows = [];
  for (const method of ["eigenfaces", "fisherfaces", "lbph"]) {
    const files = ["yml", "xml"].map((extension) => join(folder, `${method}.${extension}`));
    const expected = pythonPeer("opencv_models.py", { task: "write", method, train: training, test, files });
    const own = await train(method, training, { preset: "opencv" });
    const ownAnswers = await answers(own, probes);
    for (const [index, format] of ["yaml", "xml"].entries()) {
      const file = files[index];
      const read = () => fromOpenCV(readFileSync(file), { size: { width: 92, height: 112 } });
      const reading = await time(async () => (await read()).dispose(), { runs: 1, warmUp: 0 });
      const peer = pythonPeer("opencv_models.py", { task: "read", method, test: [], file });
      const [size, imported] = [statSync(file).size, await answers(await read(), probes)];
      writeFileSync(file, await toOpenCV(own, { format }));
      const exported = pythonPeer("opencv_models.py", { task: "read", method, test, file }).answers;
      const agreements = [agreement(imported, expected), agreement(ownAnswers, exported)];
      rows.push([method, format, ...agreements, megabytes(size), ms(reading), ms(peer.ms)]);
    }
  }
  const header = ["Method", "Format", "Read here", "Read by OpenCV", "File", "Reading", "OpenCV's"];
  table("Model files, ORL first five: probes with the same label, and the largest gap in distance", header, rows);
}

function classicComparison() {
  const options = [
    "--photos",
    "--repeats",
    "5",
    "-m",
    "eigenfaces:components=40,eigenfaces:components=40:drop=3,fisherfaces",
  ];
  const sizes = [1, 2, 3, 5, 7, 9];
  const rows = ["yale-a", "orl"].flatMap((name) =>
    ownface("evaluate", shared("data", name), ...options, "--training-sizes", `${sizes}`).methods.map((result) => [
      ...[name, result.method, result.tests, percent(result.accuracy), ms(result.trainMs), ms(result.matchMs)],
      result.byTrainingSize.map(({ accuracy }) => (100 * accuracy).toFixed(1)).join(", "),
    ]),
  );
  const header = ["Set", "Method", "Images", "Accuracy", "Training", "Matching", `With ${sizes.join(", ")} a person`];
  table("Eigenfaces and Fisherfaces on aligned faces, five folds", header, rows);
}

async function wholeCommand() {
  const rows = [];
  let peerTime;
  for (const [name, runs, run] of [
    ["Python with OpenCV", 1, () => pythonPeer("opencv_models.py", { task: "folds", samples: numbered })],
    ...["tuned", "opencv"].map((preset) => [
      `ownface evaluate --preset ${preset}`,
      3,
      () => ownface("evaluate", shared("data/orl"), "--preset", preset).methods.map(({ accuracy }) => accuracy),
    ]),
  ]) {
    let accuracies;
    const taken = await time(
      () => {
        accuracies = run();
      },
      { runs, warmUp: 0 },
    );
    peerTime ??= taken;
    rows.push([name, ...accuracies.map((rate) => percent(rate)), ms(taken), times(peerTime / taken)]);
  }
  const header = ["Program", "Eigenfaces", "Fisherfaces", "LBPH", "Time", "Speed"];
  table("Three methods and five folds on ORL, from the start of the process", header, rows);
}

const folder = mkdtempSync(join(tmpdir(), "ownface-"));
try {
  await classifiers();
  await chains();
  await modelFiles(folder);
  classicComparison();
  await wholeCommand();
} finally {
  rmSync(folder, { recursive: true });
}
