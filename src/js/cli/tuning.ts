// What `fit` and `calibrate` share: tuning.wasm, and sets of labelled photos.
import { naming, toOwnfaceError } from "../error.js";
import glue from "../generated/tuning.js";
import { type Pixels, toPixels } from "../input/index.js";
import { instantiate } from "../wasm.js";
import type { DataFlags } from "./data-flags.js";
import { notesOnUnused, readDataSet } from "./dataset.js";
import { count, warn, withProgress } from "./terminal.js";

export type Tuning = ReturnType<typeof glue>;
export type Photo = { path: string; label: string };

export interface PhotoSet {
  name: string;
  samples: Photo[];
}

const MAX_SIDE = 2560;
/** This many photos that were left out are named. */
const NAMED = 10;

export const assetUrl = (file: string): string => `${new URL(`../assets/${file}`, import.meta.url)}`;

export const loadTuning = (): Promise<Tuning> =>
  instantiate(glue, `${new URL("../assets/tuning.wasm", import.meta.url)}`);

export async function readSet(name: string, flags: DataFlags): Promise<PhotoSet> {
  const set = await readDataSet(name, flags);
  notesOnUnused(set).forEach(warn);
  return { name, samples: set.samples };
}

export const readSets = (names: string[] | undefined, flags: DataFlags): Promise<PhotoSet[]> =>
  Promise.all((names ?? []).map((name) => readSet(name, flags)));

/** Refuses sets with too few people to calibrate on, before any photo is read. */
export const checkPeople = (wasm: Tuning, sets: PhotoSet[]): Promise<void> =>
  naming(sets.map(({ name }) => name).join(", "), () =>
    wasm.Calibrator.checkPeople(sets.flatMap(({ samples }) => [...new Set(samples.map(({ label }) => label))]).length),
  );

export const readPhoto = (wasm: Tuning, path: string): Promise<Pixels> =>
  toPixels({ kind: "path", path }, { wasm, codecs: assetUrl("codecs.wasm") }, MAX_SIDE);

/** What `take` makes of each photo. It gives nothing for one without a face, and those are warned of. */
export async function eachPhoto<Result>(
  wasm: Tuning,
  { name, samples }: PhotoSet,
  take: (pixels: Pixels, photo: Photo) => Result | undefined | Promise<Result | undefined>,
): Promise<Result[]> {
  const [results, problems]: [Result[], string[]] = [[], []];
  await withProgress(async (onProgress) => {
    for (const [done, photo] of samples.entries()) {
      onProgress({ stage: name, done, total: samples.length });
      try {
        const result = await take(await readPhoto(wasm, photo.path), photo);
        if (result === undefined) problems.push(`${photo.path}: No face was found.`);
        else results.push(result);
      } catch (thrown) {
        const error = toOwnfaceError(thrown);
        if (error.code !== "bad-image" && error.code !== "too-large") throw error;
        problems.push(error.message);
      }
    }
  });
  if (problems.length) warn(`Left out ${count(problems.length, "photo")} of ${name}:`);
  for (const problem of problems.slice(0, NAMED)) warn(`  ${problem}`);
  return results;
}
