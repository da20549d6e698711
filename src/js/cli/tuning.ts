// What `fit` and `calibrate` share: reads the photos, hands them to tuning.wasm, and prints its findings.
import { readAsset } from "../assets.js";
import { naming, toOwnfaceError } from "../error.js";
import { locateFiles } from "../faces/files.js";
import glue, { type Wasm } from "../generated/tuning.js";
import { createRecognizer, type Detection, type Recognizer, type RecognizerOptions } from "../index.js";
import { type Pixels, toPixels } from "../input/index.js";
import { instantiate } from "../wasm.js";
import { notesOnUnused, readDataSet } from "./dataset.js";
import { count, print, printTable, warn, withProgress } from "./terminal.js";

type Tuning = ReturnType<typeof glue>;
type Sample = { path: string; label: string };

export interface PhotoSet {
  name: string;
  samples: Sample[];
}

/** A calibration whose sets and photos go by their names. */
export interface NamedCalibration {
  curve: Wasm.Curve;
  sets: (Omit<Wasm.SetReport, "lookAlikes"> & {
    name: string;
    /** False for a set that the curve was only tried on. */
    calibrated: boolean;
    lookAlikes: { photos: string[]; distance: number }[];
  })[];
}

/** A labelled photo is of one person, whose face is not small. */
const MIN_FACE = 0.15;
const MAX_SIDE = 2560;
/** This many photos that were left out are named. */
const NAMED = 10;

export const loadTuning = (): Promise<Tuning> =>
  instantiate(glue, `${new URL("../assets/tuning.wasm", import.meta.url)}`);

export async function readSet(name: string): Promise<PhotoSet> {
  const set = await readDataSet(name);
  notesOnUnused(set).forEach(warn);
  return { name, samples: set.samples };
}

export const readSets = (names: string[]): Promise<PhotoSet[]> => Promise.all(names.map(readSet));

/** Refuses sets with too few people to calibrate on, before any photo is read. */
export const checkPeople = (wasm: Tuning, sets: PhotoSet[]): Promise<void> =>
  naming(sets.map(({ name }) => name).join(", "), () =>
    wasm.Calibrator.checkPeople(sets.flatMap(({ samples }) => [...new Set(samples.map(({ label }) => label))]).length),
  );

/** A weights file with no curve yet, and the number of faces behind it. */
export async function fit(wasm: Tuning, set: PhotoSet, seed: number): Promise<{ weights: Uint8Array; faces: number }> {
  const files = locateFiles(undefined);
  const models = [
    await readAsset(files["blazeface-short.tflite"]),
    await readAsset(files["face-mesh.tflite"]),
  ] as const;
  const photos = await naming(set.name, () => new wasm.Photos(...models, set.samples.length));
  const used = await eachPhoto(wasm, set, ({ data, width, height }, label) => photos.add(label, data, width, height));
  const weights = await withProgress((onProgress) => naming(set.name, () => photos.fit(seed, onProgress)));
  photos.free();
  return { weights, faces: used.length };
}

export async function calibrate(
  wasm: Tuning,
  options: RecognizerOptions,
  sets: PhotoSet[],
  checks: PhotoSet[],
): Promise<NamedCalibration> {
  await checkPeople(wasm, sets);
  const faces = await createRecognizer({ ...options, minFace: MIN_FACE });
  const calibrator = new wasm.Calibrator();
  const measured: PhotoSet[] = [];
  for (const set of [...sets, ...checks]) {
    const { samples, descriptors } = await describeSet(wasm, faces, set);
    const people = new Map(samples.map(({ label }, index) => [label, index]));
    const labels = Uint32Array.from(samples, ({ label }) => people.get(label) ?? 0);
    await naming(set.name, () => calibrator.add(descriptors, labels));
    measured.push({ name: set.name, samples });
  }
  await faces.dispose();
  const { curve, sets: reports } = calibrator.finish(sets.length);
  const named = ({ lookAlikes, ...report }: Wasm.SetReport, index: number) => {
    const { name = "", samples = [] } = measured[index] ?? {};
    const paths = (photos: number[]) => photos.map((photo) => samples[photo]?.path ?? "");
    const pairs = lookAlikes.map(({ photos, distance }) => ({ photos: paths(photos), distance }));
    return { name, calibrated: index < sets.length, ...report, lookAlikes: pairs };
  };
  const short = (row: Wasm.CurveRow) => ({ ...row, thresholds: row.thresholds.map((at) => Number(at.toPrecision(3))) });
  return { curve: { ...curve, rows: curve.rows.map(short) }, sets: reports.map(named) };
}

/** The descriptor of the face nearest to the middle of each photo, one after another. */
async function describeSet(wasm: Tuning, faces: Recognizer, set: PhotoSet) {
  const found: Float32Array[] = [];
  const samples = await eachPhoto(wasm, set, async ({ data, width, height }) => {
    const offset = ({ box }: Detection) => Math.hypot(2 * box.x + box.width - width, 2 * box.y + box.height - height);
    const [face] = (await faces.describe({ data, width, height })).sort((a, b) => offset(a) - offset(b));
    if (face) found.push(face.descriptor);
    return face !== undefined;
  });
  const length = found[0]?.length ?? 0;
  const descriptors = new Float32Array(found.length * length);
  for (const [index, descriptor] of found.entries()) descriptors.set(descriptor, index * length);
  return { samples, descriptors };
}

/** Gives the samples in which `take` found a face, and warns of the others. */
async function eachPhoto(
  wasm: Tuning,
  { name, samples }: PhotoSet,
  take: (pixels: Pixels, label: string) => boolean | Promise<boolean>,
): Promise<Sample[]> {
  const [used, problems]: [Sample[], string[]] = [[], []];
  await withProgress(async (onProgress) => {
    for (const [done, sample] of samples.entries()) {
      onProgress({ stage: name, done, total: samples.length });
      try {
        const pixels = await toPixels({ kind: "path", path: sample.path }, { wasm, maxSide: MAX_SIDE });
        if (await take(pixels, sample.label)) used.push(sample);
        else problems.push(`${sample.path}: No face was found.`);
      } catch (thrown) {
        const error = toOwnfaceError(thrown);
        if (error.code !== "bad-image" && error.code !== "too-large") throw error;
        problems.push(error.message);
      }
    }
  });
  if (problems.length) warn(`Left out ${count(problems.length, "photo")} of ${name}:`);
  for (const problem of problems.slice(0, NAMED)) warn(`  ${problem}`);
  return used;
}

export function printCalibration({ curve, sets }: NamedCalibration): void {
  const power = (rate: number) => rate.toExponential(0);
  const found = (rate: number | null) => (rate ? rate.toExponential(1) : `${rate ?? "-"}`);
  const used = sets.filter(({ calibrated }) => calibrated);
  const lowest = Math.max(...used.map(({ measuredRate }) => measuredRate));
  const most = Math.min(...used.map(({ measuredSamples }) => measuredSamples));
  print("Thresholds, by samples enrolled and false match rate. * is extrapolated for at least one set.");
  printTable([
    ["Samples", ...curve.rates.map((rate) => `${power(rate)} `)],
    ...curve.rows.map(({ samples, thresholds }, row) => [
      row === curve.rows.length - 1 ? "many" : `${samples}`,
      ...curve.rates.map((rate, i) => `${thresholds[i]?.toPrecision(3)}${rate < lowest || samples > most ? "*" : " "}`),
    ]),
  ]);
  print();
  print('False matches at the thresholds for 1e-4. "Unseen" is under a curve made without that set.');
  printTable([
    ["Set", "People", "Photos", "Copies", "Measured to", "False matches", "Unseen"],
    ...sets.map((set) => [
      set.calibrated ? set.name : `${set.name} (only checked)`,
      ...[set.people, set.photos, set.duplicates, power(set.measuredRate)].map(String),
      ...[set.falseMatchRate, set.unseenRate].map(found),
    ]),
  ]);
  print();
  print("The nearest photos of different people. If a pair shows one person, fix the label and run again.");
  for (const { photos, distance } of sets.flatMap(({ lookAlikes }) => lookAlikes)) {
    print(`${distance.toFixed(3)}  ${photos.join("  ")}`);
  }
  print();
}
