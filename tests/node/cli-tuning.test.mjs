// `ownface calibrate` and `ownface fit`, and what they write in use.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { createRecognizer } from "../../dist/node/index.js";
import { pgm, workspace } from "../support/cli.mjs";
import { byPerson, dataSet, needsData, shared, split } from "../support/data.mjs";
import { fairFace } from "../support/groups.mjs";
import { patterns } from "../support/synthetic.mjs";

const list = (samples) => samples.map(({ label, image }) => `${image};${label}`).join("\n");
const orl = (person, photo) => shared(`data/orl/s${person}/${photo}.pgm`);

function writePatterns(write, folder, people) {
  for (const [index, { label, image }] of patterns(people, 2).entries())
    write(`${folder}/${label}/${index}.pgm`, pgm(image));
}

test("calibrate and fit refuse what cannot work, with the cause", async (context) => {
  const { run, write, path } = workspace(context);
  writePatterns(write, "few", 6);
  writePatterns(write, "faceless", 30);
  write("options.json", "{ mean: 1 }");
  for (const [args, code, message] of [
    [["calibrate", "few"], 3, /few: 6 people are too few.*at least 30/],
    [["calibrate", "faceless"], 3, /Left out 60 photos.*faceless: 0 different faces/s],
    [["calibrate", "faceless", "--method", "haar"], 2, /fisher-lbp.*lbph/],
    [["calibrate", "few", "--preset", "sface"], 2, /--model/],
    [["calibrate", "few", "--model", "a.onnx", "--model-options", "options.json"], 2, /options.json is not JSON/],
    [["fit", "faceless", "-o", "w.bin"], 3, /held-out fifth\): 6 people are too few/],
    [["fit", "few", "-o", "w.bin", "--calibrate", "faceless"], 3, /few: There are 0 faces/],
    [["fit", "few", "-o", "nowhere/w.bin"], 3, /Cannot write nowhere/],
  ]) {
    const result = await run(args);
    assert.match(result.stderr, message);
    assert.equal(result.code, code, args.join(" "));
  }
  assert.ok(!existsSync(path("w.bin")));
});

test("a curve from calibrate holds on other people, and a recognizer takes it", needsData, async (context) => {
  const { run, write, path } = workspace(context);
  const photos = split(dataSet("orl"), 3).train;
  write("broken.jpg", "<html>");
  write("set.csv", list([...photos, photos[0], { label: "s1", image: path("broken.jpg") }]));
  write("others.csv", list(split(dataSet("caltech"), 5).train));
  write("crowd.csv", list(fairFace("train").slice(0, 100)));
  const { code, stdout, stderr } = await run([
    "calibrate",
    "set.csv",
    "--check",
    "others.csv",
    "--crowd",
    "crowd.csv",
    "--json",
    "-o",
    "c.json",
  ]);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /Left out 1 photo of set.csv:\n.*broken.jpg/);
  const { curve, sets } = JSON.parse(stdout);
  assert.deepEqual(
    sets.map((set) => [set.name, set.calibrated, set.people, set.duplicates, set.measuredRate, set.measuredSamples]),
    [
      ["set.csv", true, 40, 1, 1e-2, 3],
      ["others.csv", false, 13, 0, 1e-2, 5],
    ],
  );
  assert.equal(sets[1].unseenRate, 0);
  assert.ok(sets[0].accepted > 0.5, `${sets[0].accepted}`);
  assert.deepEqual(JSON.parse(readFileSync(path("c.json"), "utf8")), curve);

  const faces = await createRecognizer({ curve });
  const [{ threshold: uncrowded }] = await faces.identify(orl(1, 1));
  assert.ok(Math.abs(uncrowded - curve.rows[0].thresholds[curve.rates.indexOf(1e-4)]) < 1e-6);
  // The loneliest faces get the row's own threshold, and the others a tighter one.
  const verdicts = await Promise.all([1, 2, 3, 4, 5].map((person) => faces.compare(orl(person, 1), orl(person, 2))));
  const thresholds = verdicts.map(({ threshold }) => threshold);
  assert.ok(Math.max(...thresholds) <= uncrowded && Math.min(...thresholds) < uncrowded, `${thresholds}`);
  assert.equal(curve.model, faces.modelId);
  const [nearest] = sets[0].lookAlikes;
  assert.ok(Math.abs((await faces.compare(...nearest.photos, { minFace: 0.15 })).distance - nearest.distance) < 1e-3);
});

test("a model of one's own gets a crowd, and a report by group", needsData, async (context) => {
  const { run, write } = workspace(context);
  const faces = fairFace("val")
    .filter(({ race }) => race === "Black" || race === "White")
    .slice(0, 130);
  write("set.csv", list(faces));
  write("labels.csv", ["file,race,age", ...faces.map(({ image, race, age }) => [image, race, age])].join("\n"));
  const labels = ["--labels", "labels.csv", "--group-column", "race"];
  const { stdout, stderr } = await run([
    "calibrate",
    "set.csv",
    "--model",
    shared("models/mobileface_v2.onnx"),
    "--json",
    ...labels,
  ]);
  assert.ok(stdout, stderr);
  const { curve, groups } = JSON.parse(stdout);
  assert.deepEqual(
    groups.slice(0, 3).map(({ name }) => name),
    ["set.csv: Black", "set.csv: White", "Spoilt: side-light"],
  );
  assert.ok(groups.every(({ falseMatchRate }) => falseMatchRate < 2e-3));
  assert.ok(curve.model.startsWith("onnx-") && curve.crowd.spoils.length > 0);
});

test("weights from fit decide by their own curve, and keep their galleries apart", needsData, async (context) => {
  const { run, write, path } = workspace(context);
  const people = [...byPerson(dataSet("lfw/train")).values()].slice(0, 60);
  write("train.csv", list(people.flatMap((own) => own.slice(0, 2))));
  const others = dataSet("orl").filter(({ label }) => !["s2", "s9"].includes(label));
  write("held.csv", list(split(others, 2).train));
  const { code, stdout, stderr } = await run(["fit", "train.csv", "-o", "w.bin", "--calibrate", "held.csv"]);
  assert.equal(code, 0, stderr);
  assert.match(stdout, /^1 +0\.\d+ +0\.\d+ +0\.\d+\* .*Wrote w.bin, fitted on 120 faces/ms);

  const faces = await createRecognizer({
    model: { preset: "fisher-lbp", source: path("w.bin") },
    falseMatchRate: 1e-2,
  });
  await faces.enroll("two", [orl(2, 3), orl(2, 4), orl(2, 5)]);
  assert.equal((await faces.verify("two", orl(2, 6))).match, true);
  assert.equal((await faces.verify("two", orl(9, 6))).match, false);
  await assert.rejects(createRecognizer({ gallery: await faces.save({ plain: true }) }), { code: "bad-gallery" });
});
