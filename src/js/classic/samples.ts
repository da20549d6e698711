import { naming } from "../error.js";
import type { Wasm } from "../generated/classic.js";
import { type Captured, capture, type ImageInput } from "../input/index.js";
import { expect } from "../run-options.js";

/** A cropped face and whose it is. */
export interface Sample {
  label: string;
  image: ImageInput;
}

export interface CapturedSample {
  label: string;
  image: Captured;
}

/** A photo is halved to this on its way in. The tuned preset works at a fifth of it or less. */
export const maxSideFor = ({ preset, size }: Wasm.Options): number | undefined =>
  preset === "opencv" || size ? undefined : 1024;

/** Takes hold of every image before returning. An error names the sample at fault. */
export async function captureSamples(samples: Iterable<Sample>): Promise<CapturedSample[]> {
  expect(
    typeof samples === "object" && Symbol.iterator in Object(samples),
    "The samples",
    samples,
    "an array of { label, image }",
  );
  // Raw pixels that are listed many times are copied once, so the copies never outgrow the originals.
  const copies = new Map<ImageInput, Promise<Captured>>();
  const captureOne = (sample: Sample, index: number) =>
    naming(`Sample ${index}`, async () => {
      const { label, image } = Object(sample) as Sample;
      expect(typeof label === "string", "its label", label, "a string");
      const captured = copies.get(image) ?? capture(image);
      if ("data" in Object(image)) copies.set(image, captured);
      return { label, image: await captured };
    });
  return Promise.all(Array.from(samples, captureOne));
}
