// Measures the package's thresholds, and writes weights/<preset>.curve: `npm run curves -- compact lbph`.
// It needs the data sets. FaceNet also needs OWNFACE_FACENET to name its file.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { decode } from "../dist/node/classic.js";
import { createRecognizer } from "../dist/node/index.js";
import glue from "../src/js/generated/tuning.js";
import { dataSet, SFACE, shared, split } from "../tests/support/data.mjs";
import { childrenOf, fairFace, isCalibrated, london, sideLit } from "../tests/support/groups.mjs";
import { COVERINGS } from "../tests/support/spoil.mjs";
import { at, run } from "./lib/shell.mjs";

const FLAGS = {
  compact: [],
  sface: ["--model", SFACE.source],
  facenet: ["--model", process.env.OWNFACE_FACENET],
  "fisher-lbp": [],
  lbph: [],
};

// FairFace names nobody, yet shows some people twice, which would pass for false matches. Each of
// these photos plainly repeats another's person. They are model-labelled; doubtful ones stay in.
const REPEATS = [
  448, 553, 665, 1087, 1137, 1237, 1285, 1348, 1413, 1538, 1933, 2171, 2457, 2696, 2786, 2956, 2980, 3040, 3085, 3096,
  3325, 3464, 3468, 3548, 3617, 3946, 4052, 4145, 4187, 4251, 4303, 4569,
].map((number) => `train/${number}.webp`);

const folder = at(".cache/curves");
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FLAGS);

function list(name, samples) {
  writeFileSync(at(folder, name), samples.map(({ image, label }) => `${image};${label}\n`).join(""));
  return at(folder, name);
}

/** Takes the first few faces that `wanted` accepts out of the pool, so that none serves twice. */
function take(pool, count, wanted = () => true) {
  const taken = [...pool].filter(wanted).slice(0, count);
  for (const face of taken) pool.delete(face);
  return taken;
}

/** Writes a copy of each photo that is cut from brow to chin. */
async function cropped(samples) {
  const [faces, copies] = [await createRecognizer(), []];
  for (const [index, { image, label }] of samples.entries()) {
    const [photo, path] = [await decode(image), at(folder, `cropped-${index}.ppm`)];
    const [face] = await faces.detect(photo, { face: "central" });
    const { data, width, height } = COVERINGS["brow to chin"](photo, face);
    const channels = data.length / (width * height);
    const levels = channels === 4 ? data.filter((_, place) => place % 4 < 3) : data;
    writeFileSync(path, Buffer.concat([Buffer.from(`P${channels > 1 ? 6 : 5} ${width} ${height} 255\n`), levels]));
    copies.push({ image: path, label });
  }
  return copies;
}

mkdirSync(folder, { recursive: true });
const pool = new Set(fairFace("train"));
const races = [...new Set([...pool].map(({ race }) => race))];
const aged = (ages) => (face) => face.age === ages;
const groups = [
  ...["0-2", "3-9"].flatMap((ages) => take(pool, 300, aged(ages)).map((face) => ({ ...face, group: ages }))),
  ...races.flatMap((race) =>
    take(pool, 350, (face) => face.race === race && face.isAdult).map((face) => ({ ...face, group: race })),
  ),
].filter(({ label }) => !REPEATS.includes(label));
// The people whom train/photos.py holds out are new to the compact network.
const lfw = dataSet("lfw/train");
const isHeldOut = ({ label }) => crc32(label) % 6 === 0;
const onePhotoEach = (samples) => [...new Map(samples.map((sample) => [sample.label, sample])).values()];

const crowd = [
  ...take(pool, 500, aged("0-2")),
  ...take(pool, 800, aged("3-9")),
  ...take(pool, 5600, (face) => face.age !== "3-9"),
  ...onePhotoEach(lfw.filter((sample) => !isHeldOut(sample))),
];
const [fairface, heldOut] = [list("fairface", groups), list("lfw", split(lfw.filter(isHeldOut), 6).train)];
const byGroup = groups.map(({ image, group }) => ({ image, label: group }));
const sitters = london("white").filter(isCalibrated);
const common = [
  ...["--labels", list("labels", byGroup), "--groups"],
  shared("data/orl"),
  shared("data/yale-a"),
  list("fgnet", childrenOf(0, 12).filter(isCalibrated)),
  list("yale-b", sideLit().filter(isCalibrated)),
  list("london", sitters),
  list("london-cropped", await cropped(sitters)),
];

const wasm = glue();
wasm.initSync({ module: readFileSync(at("dist/assets/tuning.wasm")) });
for (const name of names) {
  const [output, curve] = [at(folder, `${name}.json`), at("weights", `${name}.curve`)];
  // Fisher-LBP was fitted on all of LFW's training people.
  const sets = name === "fisher-lbp" ? [fairface] : [fairface, heldOut];
  // FaceNet is slow, and its long descriptors leave room for only half as many centres.
  const faces = crowd.filter((face, index) => name !== "facenet" || !face.race || index % 4 === 0);
  const flags = [
    ...common,
    "--crowd",
    list(`crowd-${name}`, faces),
    "--preset",
    name,
    ...FLAGS[name],
    "--output",
    output,
  ];
  run(process.execPath, [at("dist/node/cli.js"), "calibrate", ...sets, ...flags]);
  writeFileSync(curve, wasm.curveFile(JSON.parse(readFileSync(output, "utf8"))));
}
