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
import { pythonPeer } from "./support/peers.mjs";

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
      rows.push([`${tilt}°`, share(within, errors.length), median(errors).toFixed(3)]);
    }
    table("BioID: both eyes within 0.10 of the distance between them", ["Tilt", "Within", "Median error"], rows);
  },

  async found() {
    const isCentral = ({ box }) => distance(centreOf(box), { x: 96, y: 96 }) < box.width / 2;
    const rows = [];
    for (const [name, counts = () => true] of [["orl"], ["yale-a"], ["caltech"], ["lfw/test", isCentral]]) {
      const samples = dataSet(name);
      let found = 0;
      for (const { image } of samples) found += (await faces.detect(image)).some(counts);
      rows.push([name, share(found, samples.length)]);
    }
    table("Faces found, with no options", ["Set", "Found"], rows);
  },

  async groups() {
    const photos = linesOf("wider/faces.jsonl").map((line) => JSON.parse(line));
    const scenes = readdirSync(shared("data/nonfaces")).map((file) => shared("data/nonfaces", file));
    const paths = [...photos.map(({ file }) => shared("data/wider", file)), ...scenes];
    const source = shared("models/face_detection_yunet_2023mar.onnx");
    const withYunet = await createRecognizer({ detector: { preset: "yunet", source } });
    const boxesBy = (recognizer) =>
      Promise.all(paths.map(async (path) => (await recognizer.detect(path)).map(({ box }) => box)));
    const detectors = {
      "The package's models": await boxesBy(faces),
      YuNet: await boxesBy(withYunet),
      "OpenCV's YuNet, at 640 px and a score of 0.6": pythonPeer("yunet.py", { detector: source, paths }).boxes,
    };
    const labelled = photos.map(({ boxes_xywh }, index) => {
      const { width, height } = readPixels(paths[index]);
      const toBox = ([x, y, ...size]) => ({
        x,
        y,
        width: size[0],
        height: size[1],
        share: Math.max(...size) / Math.max(width, height),
      });
      return boxes_xywh.map(toBox);
    });
    const agree = (one) => (other) => overlap(one, other) >= 0.3;
    const rows = Object.entries(detectors).map(([name, found]) => {
      const recall = (least) => {
        const hits = labelled.flatMap((boxes, index) =>
          boxes.filter((box) => box.share >= least).map((box) => found[index].some(agree(box))),
        );
        return share(hits.filter(Boolean).length, hits.length);
      };
      const wrong = labelled.flatMap((boxes, index) => found[index].filter((box) => !boxes.some(agree(box))));
      return [name, recall(0.05), recall(0.02), wrong.length, found.slice(photos.length).flat().length];
    });
    const wrong = [`False faces in ${photos.length} photos`, `In ${scenes.length} scenes without any`];
    table("WIDER's faces, by their longer side", ["Detector", "From 5% up", "From 2% up", ...wrong], rows);
  },

  async alignment() {
    const samples = [];
    for (const { label, image } of dataSet("yale-a"))
      samples.push({ label, image: (await faces.align(image))[0].image });
    const { methods, images } = await evaluate(samples, { leaveOneOut: true, methods: ["fisherfaces", "eigenfaces"] });
    const rows = methods.map(({ method, accuracy }) => [method, percent(accuracy)]);
    table(`Yale A from its uncropped files, ${images} distinct images, leave one out`, ["Method", "Correct"], rows);
  },

  speed: printFrameSpeed,
};

const chosen = process.argv.slice(2);
for (const name of chosen.length ? chosen : Object.keys(sections)) await sections[name]();
await faces.dispose();
