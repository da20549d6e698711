import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { load } from "ownface/classic";
import { pgm, workspace } from "../support/cli.mjs";
import { needsData, shared } from "../support/data.mjs";
import { pattern } from "../support/synthetic.mjs";

const NAMES = ["Doe, Zoë", "007", "=1+1"];

/** Three people with three images each under faces/, and their `[path, label]` rows. */
function withFaces(context) {
  const space = workspace(context);
  const rows = NAMES.flatMap((label, person) =>
    ["1.pgm", "2.PGM", "3"].map((file, take) => {
      space.write(`faces/s${person}/${file}`, pgm(pattern(person, take)));
      return [`faces/s${person}/${file}`, label];
    }),
  );
  const json = async (...args) => {
    const { code, stdout, stderr } = await space.run(["evaluate", ...args, "--json"]);
    assert.equal(code, 0, stderr);
    return { ...JSON.parse(stdout), stderr };
  };
  return { ...space, rows, json };
}

test("strays are counted, and unreadable and duplicate images are named", async (context) => {
  const { write, json, path } = withFaces(context);
  for (const stray of ["README", ".DS_Store", "s1/Thumbs.db"]) write(`faces/${stray}`, "text");
  write("faces/s2/broken.jpg", "<html>");
  write("faces/s0/copy.pgm", pgm(pattern(0, 0)));
  symlinkSync(path("faces"), path("faces/s0/loop"), "junction");
  const { methods, images, skipped, unreadable, duplicates, stderr } = await json("faces");
  assert.deepEqual(
    methods.map(({ method, accuracy }) => `${method} ${accuracy}`),
    ["eigenfaces 1", "fisherfaces 1", "lbph 1"],
  );
  assert.deepEqual([images, skipped.length, unreadable.length, duplicates.length], [9, 3, 1, 1]);
  assert.match(stderr, /Skipped 3 stray files.*\n.*broken\.jpg.*\n.*Duplicates.*1\.pgm, .*copy\.pgm/);
});

test("odd crops are fitted or left out, and the files name them all, with the settings", async (context) => {
  const { write, json, path } = withFaces(context);
  const strays = ["a.txt", "b.txt", "c.txt", "d.txt"];
  for (const stray of strays) write(`faces/${stray}`, "text");
  write("faces/s0/narrow.pgm", pgm(pattern(0, 7, 32, 48)));
  write("faces/s1/wide.pgm", pgm(pattern(1, 7, 80, 48)));
  const outputs = ["--report", "out.html", "--sweeps-csv", "sweeps.csv"];
  const { images, fitted, unreadable, methods } = await json(
    "faces",
    "-m",
    "lbph",
    "--lighting",
    "equalize",
    ...outputs,
  );
  assert.deepEqual(
    [images, fitted.length, unreadable.length, methods[0].settings.options.lighting],
    [10, 1, 1, "equalize"],
  );
  const report = readFileSync(path("out.html"), "utf8");
  for (const text of [...strays, "narrow.pgm", "wide.pgm", "lighting=equalize"]) assert.ok(report.includes(text), text);
  assert.match(readFileSync(path("sweeps.csv"), "utf8"), /\nlbph,2,,1,.*lighting=equalize.*5 folds,0,"faces, taken as/);
});

test("a list gives one result however it was saved", async (context) => {
  const { write, json, rows } = withFaces(context);
  const lines = (format) => rows.map(([path, label], index) => format(path, label, index));
  const lists = {
    plain: lines((path, label) => `${path};${label}`).join("\n"),
    excel: `\uFEFF${["Image path,Label", ...lines((path, label) => `${path.replaceAll("/", "\\")},"${label}"`), ",", ""].join("\r\n")}`,
    titled: ["My faces;;", "", "id;name;file", ...lines((path, label, id) => `${id}; ${label} ;"${path}"`)].join("\n"),
    tabs: lines((path, label) => `${label.normalize("NFD")}\t./${path}\t\n`).join("\n"),
  };
  for (const [name, text] of Object.entries(lists)) {
    write(`${name}.csv`, text);
    const { labels, images, methods, stderr } = await json(`${name}.csv`, "-m", "lbph");
    assert.deepEqual([labels, images, methods[0].accuracy, stderr], [NAMES, 9, 1, ""], name);
  }
  write("missing.csv", `faces/gone.pgm;007\n${lists.plain}`);
  assert.match((await json("missing.csv", "-m", "lbph")).stderr, /Left out .*gone\.pgm/);
});

test("a list that is in doubt is refused with its cause", async (context) => {
  const { write, run, rows } = withFaces(context);
  for (const [content, cause] of [
    [rows.map((row) => row.join(",")).join("\n"), /row 1: there are more than two columns/],
    [["path,label", ...rows.map((row) => row.join(","))].join("\n"), /row 2: it has more cells/],
    ["faces/s0/1.pgm;a\n\nfaces/s1/1.pgm;", /row 3: the label is empty/],
    ["faces/s0/1.pgm;a\u0000", /"a\\x00" holds a control character/],
    ["elsewhere/1.pgm;a", /elsewhere\/1\.pgm.*names a file that exists/],
    [Buffer.from("\uFEFFfaces/s0/1.pgm;a", "utf16le"), /not UTF-8/],
    ["", /no row/],
  ]) {
    write("list.csv", content);
    const { code, stderr } = await run(["evaluate", "list.csv"]);
    assert.equal(code, 3);
    assert.match(stderr, cause);
  }
});

test("pairs may be paths or in LFW's form", async (context) => {
  const { write, json, run } = withFaces(context);
  for (const person of [0, 1])
    for (const take of [1, 2]) write(`lfw/P${person}/P${person}_000${take}.pgm`, pgm(pattern(person, take)));
  write("lfw.txt", "2\nP0\t1\t2\nP1\t1\t2\nP0\t1\tP1\t2\n");
  write("paths.csv", "a,b,same\ns0/1.pgm,s0/3,1\nfaces/s0/3,faces/s1/3,0\n");
  assert.equal((await json("lfw", "--pairs", "lfw.txt")).methods[0].verification.genuine, 2);
  assert.equal((await json("faces", "--pairs", "paths.csv")).protocol, "2 pairs");
  assert.match(
    (await run(["evaluate", "faces", "--pairs", "lfw.txt"])).stderr,
    /row 2: "P0 1 2" does not name two images/,
  );
});

test("it prints a table and writes a report, plots and CSV", async (context) => {
  const { run, path } = withFaces(context);
  const outputs = ["--report", "out.html", "--csv", "out.csv", "--plots", "plots"];
  const { stdout } = await run([
    "evaluate",
    "faces",
    "-m",
    "eigenfaces:components=3:classifier=svm,lbph:grid=2x3",
    ...outputs,
  ]);
  assert.match(
    stdout,
    /^9 images of 3 people; 5 folds\.\n\nMethod +Accuracy.*\n.*svm +100\.0%.*\nlbph:grid=2x3 +100\.0%/,
  );
  assert.equal(readFileSync(path("out.html"), "utf8").match(/<svg/g).length, readdirSync(path("plots")).length);
  assert.match(readFileSync(path("out.csv"), "utf8"), /\nlbph:grid=2x3,1,/);
});

test("every command has help, and a mistake has its exit code", async (context) => {
  const { run } = withFaces(context);
  for (const command of ["evaluate", "enroll", "identify", "verify", "people", "forget", "opencv"]) {
    const { code, stdout } = await run([command, "--help"]);
    assert.ok(code === 0 && stdout.startsWith(`Usage: ownface ${command}`) && stdout.includes("Exit codes"));
  }
  for (const [args, expected, cause] of [
    ["evalute", 2, /Did you mean evaluate/],
    ["evaluate faces --folds x", 2, /whole number/],
    ["evaluate faces --folds 1", 2, /2 or more/],
    ["evaluate faces -m eigen", 2, /no method/],
    ["evaluate faces -m lbph:radios=2", 2, /no option `radios`/],
    ["evaluate nowhere", 3, /Cannot read nowhere: no such file/],
    ["evaluate faces --report no/where.html", 3, /Cannot write/],
    ["opencv export faces out.json", 2, /\.yml or \.xml/],
  ]) {
    const { code, stdout, stderr } = await run(args.split(" "));
    assert.deepEqual([code, stdout], [expected, ""], args);
    assert.match(stderr, cause);
  }
});

test("a model goes out to OpenCV's formats and comes back", async (context) => {
  const { run, path } = withFaces(context);
  for (const args of [
    "export faces a.xml.gz --train fisherfaces",
    "import a.xml.gz a.model",
    "export a.model b.yml",
    "import b.yml b.model",
  ]) {
    assert.equal((await run(["opencv", ...args.split(" ")])).code, 0, args);
  }
  const model = await load(readFileSync(path("b.model")));
  assert.equal((await model.nearest(pattern(1, 8)))[0].label, "s1");
});

test("whole photos are recognised as such and aligned", needsData, async (context) => {
  const { write, json } = withFaces(context);
  const takes = ["happy", "normal", "wink"];
  for (const person of ["subject01", "subject02", "subject05"]) {
    for (const take of takes)
      write(`yale/${person}.${take}`, readFileSync(shared("data/yale-a", person, `${person}.${take}`)));
  }
  write("yale/subject01.scene", readFileSync(shared("data/nonfaces/114740.jpg")));
  const { photos, methods, unreadable, images } = await json("yale");
  assert.deepEqual([photos, images, methods.at(-1).method, methods.at(-1).accuracy], [true, 9, "neural", 1]);
  assert.match(unreadable[0].message, /subject01\.scene: No face/);
});
