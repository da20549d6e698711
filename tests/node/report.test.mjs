import assert from "node:assert/strict";
import { test } from "node:test";
import { csvParseRows } from "d3-dsv";
import { evaluate } from "ownface/classic";
import { confusionCsv, labelFiles, plots, reportHtml, resultsCsv, table, toCsv } from "ownface/report";
import { patterns } from "../support/synthetic.mjs";

const labelsOf = (paths, options) => labelFiles(paths.split("|"), options).samples.map(({ label }) => label);

test("files are labelled by their folder or their name", () => {
  for (const [paths, expected] of [
    ["s10/1.pgm|s2/10.pgm|s2/2.PGM", ["s2", "s2", "s10"]],
    ["drop/faces/Ada/2020/a.jpg|drop/faces/Grace/b", ["Ada", "Grace"]],
    ["set\\Ada\\a.jpg|set\\007\\a.jpg", ["007", "Ada"]],
    ["Zoe\u0308/a.jpg|Zo\u00eb/b.jpg|__proto__/a.jpg", ["Zoë", "Zoë", "__proto__"]],
    ["yale/subject01.happy|yale/subject01.sad.gif|yale/subject02.sad", ["subject01", "subject01", "subject02"]],
    ["User.1.1.jpg|User.1.2.jpg|User.2.1.jpg", ["User.1", "User.1", "User.2"]],
    ["J._Doe_0001.jpg|J._Doe_0002.jpg|J._Roe_0001.jpg", ["J._Doe", "J._Doe", "J._Roe"]],
    ["Ada.jpg|Ada (2).jpg|Grace.jpg", ["Ada", "Ada", "Grace"]],
    ["b01_P00A+000E+00.png|b01_P00A+005E+10.png|b02_P00A+000E+00.png", ["b01", "b01", "b02"]],
    ["ada1.png|ada2.png|grace1.png", ["ada", "ada", "grace"]],
  ]) {
    assert.deepEqual(labelsOf(paths), expected, paths);
  }
  assert.deepEqual(labelsOf("Ada/home_1.jpg|Ada/home_2.jpg|Ada/work_1.jpg", { onePerson: true }), [
    "Ada",
    "Ada",
    "Ada",
  ]);
  assert.throws(() => labelsOf("IMG_001.jpg|IMG_002.jpg"), { code: "bad-samples", message: /subfolder/ });
  assert.throws(() => labelsOf("README"), { message: /is an image/ });
});

test("strays are set aside, and a test folder is marked", () => {
  const strays = [".DS_Store", "README", "__MACOSX/a/1.jpg", "test/a/._1.jpg", "test/a/Thumbs.db", "test/a/notes.TXT"];
  assert.deepEqual(labelFiles([...strays, "train/a/1.jpg", "test/a/1.jpg", "train/b/readme.png", "test/cover.png"]), {
    samples: [
      { path: "test/a/1.jpg", label: "a", test: true },
      { path: "train/a/1.jpg", label: "a", test: false },
      { path: "train/b/readme.png", label: "b", test: false },
    ],
    skipped: strays,
    unlabelled: ["test/cover.png"],
  });
});

test("a spreadsheet neither runs nor rewrites a name", () => {
  const guarded = ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "007", "1e5", "1/2", "TRUE", "'a"];
  const plain = ["7", "s1", "Zoë", 'a,"b"\nc', "__proto__"];
  const [row] = csvParseRows(toCsv([[...guarded, ...plain, -1.5, null]]).slice(1));
  assert.deepEqual(row, [...guarded.map((name) => `'${name}`), ...plain, "-1.5", ""]);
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
  assert.deepEqual(csvParseRows(confusionCsv(evaluation))[2], ['"><script>', "'=1+1", "'=1+1", "4"]);
  assert.equal(Number(csvParseRows(resultsCsv(evaluation))[1][1]), evaluation.methods[0].accuracy);
  assert.equal(table(evaluation).rows[0][0], '"><script>');
});

test("the smallest evaluation can still be drawn", async () => {
  const page = reportHtml(await evaluate(patterns(2, 2), { first: 1, sweeps: true, openSet: true }));
  assert.match(page, /Rank curve/);
  assert.doesNotMatch(page, /NaN|undefined|Infinity/);
});
