// `ownface/classic`: the textbook methods on cropped faces. Loads no detector and no pretrained weights.
import { type ClassicChannel, connect } from "./classic/connect.js";
import { Model } from "./classic/model.js";
import { captureSamples, listSamples, type Sample } from "./classic/samples.js";
import { OwnfaceError } from "./error.js";
import type { Wasm } from "./generated/classic.js";
import { copyBytes, type RunOptions, splitOptions } from "./run-options.js";

export { decode } from "./classic/decode.js";
export type { Basis } from "./classic/engine.js";
export { evaluate } from "./classic/evaluate.js";
export type * from "./classic/evaluation.js";
export { type Tidied, tidy } from "./classic/tidy.js";
export { type ErrorCode, OwnfaceError } from "./error.js";
export type { ImageInput, RawImage } from "./input/index.js";
export type { Progress } from "./progress.js";
export type { Model, RunOptions, Sample };
export type Method = Wasm.Method;
export type Match = Wasm.Match;
export type ModelInfo = Wasm.ModelInfo;
export type TrainOptions = Wasm.Options & RunOptions;

/** Training on more than this takes over 50 ms. */
const QUICK_SAMPLES = 250;

/** Trains a model on cropped, upright faces. */
export async function train(method: Method, samples: Iterable<Sample>, options: TrainOptions = {}): Promise<Model> {
  const [run, settings] = splitOptions(options);
  const all = listSamples(samples);
  const args = captureSamples(all).then((held) => [method, held, settings] as const);
  const isLong = run.signal != null || all.length > QUICK_SAMPLES;
  return open(run, (channel) => channel.call("train", args, run.onProgress), isLong);
}

/** Reopens what `model.save()` returned. */
export async function load(bytes: Uint8Array | ArrayBuffer, options: RunOptions = {}): Promise<Model> {
  const copy = copyBytes(bytes, "The model");
  return open(splitOptions(options)[0], (channel) => channel.call("load", [copy]));
}

async function open(
  run: RunOptions,
  make: (channel: ClassicChannel) => Promise<{ id: number; info: ModelInfo }>,
  isLong = false,
) {
  const channel = connect(run, isLong);
  const release = () => {
    if (run.signal) channel.close(new OwnfaceError("disposed", "This model was disposed. Train or load it again."));
  };
  try {
    const { id, info } = await channel.until(run.signal, () => make(channel));
    return new Model(channel, id, info, () => channel.call("free", [id]).then(release, release));
  } catch (error) {
    release();
    throw error;
  }
}
