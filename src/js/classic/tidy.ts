import type { Wasm } from "../generated/classic.js";
import type { ImageInput } from "../input/index.js";
import { type RunOptions, splitOptions } from "../run-options.js";
import { callApart } from "./connect.js";
import type { EvaluationSample, Findings } from "./evaluation.js";
import { holdNamed, listSamples } from "./samples.js";

export interface Tidied<T> extends Findings {
  /** Those that are left, in order. One that was fitted has its new, grey pixels as `image`. */
  samples: (Omit<T, "image"> & { image: ImageInput })[];
  /** The usual size of a crop, unless none could be read. */
  size: Wasm.Size | null;
}

/**
 * Readies crops that were gathered by hand, so that any of them can be trained or tested on. It leaves out copies,
 * unreadable files and shapes that cannot be meant, and fits the other odd shapes.
 */
export async function tidy<T extends EvaluationSample & { image: ImageInput }>(
  samples: Iterable<T>,
  options: RunOptions = {},
): Promise<Tidied<T>> {
  const [run] = splitOptions(options);
  const all = listSamples(samples);
  const args = holdNamed(all, true).then((held) => [held] as const);
  const { images, ...found } = await callApart(run, (channel) => channel.call("tidy", args, run.onProgress));
  const copies = found.duplicates.flatMap((group) => group.slice(1));
  const gone = new Set([...found.unreadable.map(({ sample }) => sample), ...copies]);
  const left = all.flatMap((sample, position) =>
    gone.has(position) ? [] : { ...sample, image: images.get(position) ?? sample.image },
  );
  return { ...found, fitted: found.fitted.filter((position) => !gone.has(position)), samples: left };
}
