import assert from "node:assert/strict";
import { test } from "node:test";
import { csvParse, csvParseRows } from "d3-dsv";
import { evaluate } from "ownface/classic";
import {
  arePhotos,
  confusionCsv,
  plots,
  reportHtml,
  resultsCsv,
  sweeps,
  sweepsCsv,
  table,
  toCsv,
} from "ownface/report";
import { patterns } from "../support/synthetic.mjs";

test("a spreadsheet neither runs nor rewrites a name", () => {
  const guarded = ["=1+1", "+1", "-1", "@A1", " =1", "007", "1e5", "1/2", "TRUE", "'a"];
  const plain = ["7", "s1", "Zoë", 'a,"b" c', "__proto__"];
  const [row] = csvParseRows(toCsv([[...guarded, ...plain, -1.5, null]]).slice(1));
  assert.deepEqual(row, [...guarded.map((name) => `'${name}`), ...plain, "-1.5", ""]);
  assert.equal(toCsv([["\t=1", "a\nb\x1b"]]), "\uFEFF\\x09=1,a\\x0ab\\x1b\n");
});

test("names stay text in every output, and each plot has real coordinates", async () => {
  const names = ["<img onerror=x>", "=1+1", "__proto__", "Zoe\u0308", "Zo\u00eb"];
  const samples = patterns(5, 4).map(({ label, image }) => ({ label: names[label.slice(1)], image }));
  const methods = [{ method: "eigenfaces", name: '"><script>' }];
  const evaluation = await evaluate(samples, { methods, openSet: true, sweeps: true });
  assert.equal(evaluation.labels.length, 4);
  const kinds = plots(evaluation).map(({ kind }) => kind);
  assert.deepEqual(kinds, ["rank", "roc", "open-set", "components", "training-size", "confusion"]);
  const page = reportHtml(evaluation, { notes: ["<img>"] });
  assert.doesNotMatch(page, /<img|<script|NaN|undefined|Infinity/);
  assert.match(page, /&#60;img onerror=x&#62; taken for/);
  assert.deepEqual(csvParseRows(confusionCsv(evaluation))[2].slice(0, 4), ['"><script>', "'=1+1", "'=1+1", "4"]);
  assert.equal(Number(csvParseRows(resultsCsv(evaluation))[1][1]), evaluation.methods[0].accuracy);
  assert.equal(table(evaluation).rows[0][0], '"><script>');
});

test("the smallest evaluation can still be drawn", async () => {
  const page = reportHtml(await evaluate(patterns(2, 2), { first: 1, sweeps: true, openSet: true }));
  assert.match(page, /Rank curve/);
  assert.doesNotMatch(page, /NaN|undefined|Infinity/);
});

test("every file names the settings, and the sweeps come with their times", async () => {
  const methods = [{ method: "lbph", grid: [2, 3], size: { width: 30, height: 36 }, classifier: { kind: "svm" } }];
  const evaluation = await evaluate(patterns(3, 4), {
    methods,
    first: 2,
    seed: 7,
    trainingSizes: [1, 3],
    about: "Waves",
  });
  const options = "method=lbph, preset=tuned, lighting=none, classifier.kind=svm, grid=2x3, size=30x36";
  const protocol = "the first 2 of each person";
  assert.deepEqual(evaluation.methods[0].settings, {
    options: { preset: "tuned", lighting: "none", ...methods[0] },
    protocol: { first: 2, seed: 7, trainingSizes: [1, 3], splits: protocol },
  });
  for (const csv of [resultsCsv, confusionCsv, sweepsCsv]) {
    const [row] = csvParse(csv(evaluation));
    assert.deepEqual([row.options, row.protocol, row.seed, row.about], [options, protocol, "7", "Waves"], csv.name);
  }
  assert.ok(reportHtml(evaluation).includes(`<li>Splits: ${protocol}; seed 7</li><li>lbph: ${options}</li>`));

  const points = csvParse(sweepsCsv(evaluation));
  assert.deepEqual(
    points.map((row) => [row.training_images, row.components, row.tests]),
    [
      ["1", "", "27"],
      ["3", "", "9"],
    ],
  );
  assert.ok(points.every((row) => row.train_ms > 0 && row.match_ms > 0));
  assert.match(sweeps(evaluation)[0].tables[0].rows[1].join(" "), /^3 100\.0% [\d.-]+ [\d.]+ [\d.]+$/);
});

test("a result that an earlier release saved can still be reported", async () => {
  const { about, seed, fitted, methods, ...rest } = await evaluate(patterns(2, 3), { trainingSizes: [1] });
  const earlier = methods.map(({ settings, noFace, byTrainingSize, ...result }) => ({
    ...result,
    byTrainingSize: byTrainingSize.map(({ value, accuracy, interval }) => ({ value, accuracy, interval })),
  }));
  for (const write of [reportHtml, resultsCsv, sweepsCsv]) {
    assert.doesNotMatch(write({ ...rest, methods: earlier }), /NaN|undefined/);
  }
});

test("a set is judged by most of its images, wherever the odd ones lie", async () => {
  const [photo, crop, thumbnail, broken] = [[640, 150], [200, 180], [64, 15], []];
  const tools = {
    decode: async ([side]) => (side ? { width: side, height: side, scale: 1 } : Promise.reject(new Error("Broken"))),
    createRecognizer: async () => ({
      detect: async ([, side]) => [{ box: { width: side, height: side } }],
      dispose() {},
    }),
  };
  const everyTenth = (count, odd, usual) => Array.from({ length: count }, (_, index) => (index % 10 ? usual : odd));
  for (let count = 3; count <= 900; count++) {
    assert.equal(await arePhotos(everyTenth(count, thumbnail, photo), tools), true, `${count} photos`);
    assert.equal(await arePhotos(everyTenth(count, photo, crop), tools), false, `${count} crops`);
  }
  assert.equal(await arePhotos([broken, broken, photo], tools), true);
});
