// The research data sets, which are not part of the repository.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { sharedFolder } from "../../scripts/lib/shell.mjs";

/** Options for a test that reads the data: `test("…", needsData, …)`. */
export const needsData = { skip: !existsSync(sharedFolder) && "needs the data sets (OWNFACE_DATA)" };

/** A path in the data folder, such as `shared("data/orl/s1/1.pgm")`. */
export const shared = (...parts) => join(sharedFolder, ...parts);

/** The option `model` for SFace. */
export const SFACE = { preset: "sface", source: shared("models/face_recognition_sface_2021dec_int8bq.onnx") };

const inOrder = (folder) => readdirSync(folder).sort(new Intl.Collator("en", { numeric: true }).compare);

/** `[{ label, image }]` for a set with one subfolder a person. `image` is a path; 2.pgm comes before 10.pgm. */
export const dataSet = (name) =>
  inOrder(shared("data", name))
    .filter((label) => statSync(shared("data", name, label)).isDirectory())
    .flatMap((label) =>
      inOrder(shared("data", name, label)).map((file) => ({ label, image: shared("data", name, label, file) })),
    );

/** A map from each label to its samples. */
export function byPerson(samples) {
  const people = new Map(samples.map(({ label }) => [label, []]));
  for (const sample of samples) people.get(sample.label).push(sample);
  return people;
}

/** Splits each person's samples into the first `count` and the rest, after a shuffle if `random` is given. */
export function split(samples, count, random) {
  const people = [...byPerson(samples).values()].map((own) => (random ? shuffled(own, random) : own));
  return { train: people.flatMap((own) => own.slice(0, count)), test: people.flatMap((own) => own.slice(count)) };
}

export const shuffled = (items, random) =>
  items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

/** The degrees between the lamp and the camera in a photo of Extended Yale B. */
export function lightAngle(path) {
  const [, azimuth, elevation] = /A([+-]\d+)E([+-]\d+)/.exec(path).map((degrees) => (degrees * Math.PI) / 180);
  return (Math.acos(Math.cos(azimuth) * Math.cos(elevation)) * 180) / Math.PI;
}

/** Extended Yale B: frontal light (up to 12 degrees) to train on, and every other light to test on. */
export function yaleB() {
  const isFrontal = ({ image }) => lightAngle(image) <= 12;
  const samples = dataSet("yale-b");
  return { train: samples.filter(isFrontal), test: samples.filter((sample) => !isFrontal(sample)) };
}
