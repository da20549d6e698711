// Finding and aligning faces: how often, how exactly, and how fast beside face-api.
// Name sections to run only those: `node benches/detection.mjs speed`.
import { readdirSync, readFileSync } from "node:fs";
import { evaluate } from "../dist/node/classic.js";
import { createRecognizer } from "../dist/node/index.js";
import { dataSet, shared } from "../tests/support/data.mjs";
import { centreOf, distance, overlap, place } from "../tests/support/transform.mjs";
import { printFrameSpeed } from "./support/detection-speed.mjs";
import { readPixels } from "./support/images.mjs";
import { median, percent, table } from "./support/measure.mjs";

const faces = await createRecognizer();
const linesOf = (path) => readFileSync(shared("data", path), "utf8").trim().split(/\r?\n/);
const share = (count, total) => `${percent(count / total)} (${count} of ${total})`;

const sections = {
  async eyes() {
    const rows = [];
    for (const tilt of [0, 15, 30, 45]) {
      const errors = [];
      for (const [index, line] of linesOf("bioid/eyes.csv").slice(1).entries()) {
        const [file, ...numbers] = line.split(",");
        const image = place(readPixels(shared("data/bioid", file)), { degrees: index % 2 ? tilt : -tilt });
        // The file counts from a pixel's centre.
        const [left, right] = [0, 2].map((at) => image.locate({ x: +numbers[at] + 0.5, y: +numbers[at + 1] + 0.5 }));
        const { leftEye, rightEye } = (await faces.detect(image))[0]?.keypoints ?? {};
        const worse = leftEye ? Math.max(distance(leftEye, left), distance(rightEye, right)) : Infinity;
        errors.push(worse / distance(left, right));
      }
      const within = errors.filter((error) => error <= 0.1).length;
      rows.push([`${tilt}°`, share(within, errors.length), median(errors).toFixed(3), tilt ? "98%" : "99%"]);
    }
    table(
      "BioID: both eyes within 0.10 of the distance between them",
      ["Tilt", "Within", "Median error", "Target"],
      rows,
    );
  },

  async found() {
    const isCentral = ({ box }) => distance(centreOf(box), { x: 96, y: 96 }) < box.width / 2;
    const rows = [];
    for (const [name, counts = () => true] of [["orl"], ["yale-a"], ["caltech"], ["lfw/test", isCentral]]) {
      const samples = dataSet(name);
      let found = 0;
      for (const { image } of samples) found += (await faces.detect(image)).some(counts);
      rows.push([name, share(found, samples.length), "99.8%"]);
    }
    table("Faces found, with no options", ["Set", "Found", "Target"], rows);
  },

  async groups() {
    const photos = linesOf("wider/faces.jsonl").map((line) => JSON.parse(line));
    const [labelled, scenes] = [[], readdirSync(shared("data/nonfaces"))];
    let [inGroups, inScenes] = [0, 0];
    for (const { file, boxes_xywh } of photos) {
      const image = readPixels(shared("data/wider", file));
      const boxes = boxes_xywh.map(([x, y, width, height]) => ({ x, y, width, height }));
      const [found, least] = [await faces.detect(image), 0.05 * Math.max(image.width, image.height)];
      const agree = (box) => (face) => overlap(face.box, box) >= 0.3;
      labelled.push(...boxes.map((box) => ({ ...box, least, isFound: found.some(agree(box)) })));
      inGroups += found.filter((face) => !boxes.some((box) => agree(box)(face))).length;
    }
    for (const file of scenes) inScenes += (await faces.detect(shared("data/nonfaces", file))).length;
    const recall = (size) => {
      const wanted = labelled.filter((box) => size(box) >= box.least);
      return share(wanted.filter(({ isFound }) => isFound).length, wanted.length);
    };
    table(
      "Group photos and scenes, with no options",
      ["Measure", "Result", "Target"],
      [
        ["WIDER: recall of faces at least 5% of the long side wide", recall((box) => box.width), "85%"],
        ["The same, counting faces that are only that tall", recall((box) => Math.max(box.width, box.height)), ""],
        ["WIDER: false faces a photo", (inGroups / photos.length).toFixed(2), "0.2"],
        [`Faces in ${scenes.length} scenes without any`, inScenes, "0"],
      ],
    );
  },

  async alignment() {
    const samples = [];
    for (const { label, image } of dataSet("yale-a"))
      samples.push({ label, image: (await faces.align(image))[0].image });
    const { methods, images } = await evaluate(samples, { leaveOneOut: true, methods: ["fisherfaces", "eigenfaces"] });
    const rows = methods.map(({ method, accuracy }) => [
      method,
      percent(accuracy),
      method === "fisherfaces" ? "98%" : "",
    ]);
    table(
      `Yale A from its uncropped files, ${images} distinct images, leave one out`,
      ["Method", "Correct", "Target"],
      rows,
    );
  },

  speed: printFrameSpeed,
};

const chosen = process.argv.slice(2);
for (const name of chosen.length ? chosen : Object.keys(sections)) await sections[name]();
await faces.dispose();
