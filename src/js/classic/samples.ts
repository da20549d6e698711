import { naming, OwnfaceError } from "../error.js";
import type { Wasm } from "../generated/classic.js";
import { type Captured, capture, type ImageInput } from "../input/index.js";
import { expect } from "../run-options.js";
import type { EvaluationSample } from "./evaluation.js";

/** A cropped face and whose it is. */
export interface Sample {
  label: string;
  image: ImageInput;
}

export interface CapturedSample {
  label: string;
  image: Captured;
}

export interface NamedSample {
  label: string;
  /** What an error calls it. */
  subject: string;
  image: Captured | undefined;
}

/** A photo is halved to this on its way in. The tuned preset works at a fifth of it or less. */
export const maxSideFor = ({ preset, size }: Wasm.Options): number | undefined =>
  preset === "opencv" || size ? undefined : 1024;

/** Rust's own limit, known here so that a longer list is refused before any image is copied. */
const MAX_SAMPLES = 50_000;

/** The samples as an array, once their number and their labels have been checked. */
export function listSamples<T extends { label: string }>(samples: Iterable<T>): T[] {
  const isIterable = typeof samples === "object" && Symbol.iterator in Object(samples);
  expect(isIterable, "The samples", samples, "an array of { label, image }");
  const all: T[] = [];
  for (const sample of samples) {
    if (all.length === MAX_SAMPLES) {
      const count = Array.isArray(samples) ? samples.length : "The";
      const message = `${count} samples are over the limit of ${MAX_SAMPLES}. Use fewer for each label.`;
      throw new OwnfaceError("too-large", message);
    }
    expect(typeof sample?.label === "string", `Sample ${all.length}: its label`, sample?.label, "a string");
    all.push(sample);
  }
  return all;
}

/** Takes hold of every image before returning. An error names the sample at fault. */
export async function captureSamples(samples: Iterable<Sample>): Promise<CapturedSample[]> {
  const all = listSamples(samples);
  // Raw pixels that are listed many times are copied once, so the copies never outgrow the originals.
  const copies = new Map<ImageInput, Promise<Captured>>();
  const captureOne = ({ label, image }: Sample, index: number) =>
    naming(`Sample ${index}`, async () => {
      const captured = copies.get(image) ?? capture(image);
      if ("data" in Object(image)) copies.set(image, captured);
      return { label, image: await captured };
    });
  return Promise.all(all.map(captureOne));
}

/** Names each sample, by its path if it has one. `withImages` also takes hold of every image before returning. */
export function holdNamed(samples: EvaluationSample[], withImages: boolean): Promise<NamedSample[]> {
  const hold = async ({ label, image, path }: EvaluationSample, index: number) => {
    const subject = typeof image === "string" ? image : String(path ?? `Sample ${index} (${JSON.stringify(label)})`);
    const captured = withImages ? await naming(subject, () => capture(image as ImageInput)) : undefined;
    return { label: label.normalize(), subject, image: captured };
  };
  return Promise.all(samples.map(hold));
}
