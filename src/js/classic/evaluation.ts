import type { Wasm } from "../generated/classic.js";
import type { ImageInput } from "../input/index.js";
import type { RunOptions } from "../run-options.js";

export type Protocol = Wasm.Protocol;
export type Rates = Wasm.Rates;

export interface EvaluationSample {
  label: string;
  /** A crop. It may be left out when every method brings its own descriptors. */
  image?: ImageInput;
}

/** A classic method with options as for `train`. */
export interface ClassicContender extends Wasm.Options {
  method: Wasm.Method;
  /** What the results call it. Default: `method`. */
  name?: string;
}

/** Vectors that were computed beforehand, as by a recognizer's `describe`. They are compared by cosine. */
export interface DescriptorContender {
  name: string;
  /** One for each sample. `null`, for an image in which no face was found, counts as an error. */
  descriptors: readonly (ArrayLike<number> | null)[];
  /** What one took to compute, to be included in the times reported. */
  msPerImage?: number;
}

export type Contender = Wasm.Method | ClassicContender | DescriptorContender;

export interface EvaluateOptions extends Protocol, RunOptions {
  /** Default: Eigenfaces, Fisherfaces and LBPH. */
  methods?: readonly Contender[];
  /** Lists images that cannot be read in `unreadable` and goes on without them, in place of failing. */
  skipUnreadable?: boolean;
}

export interface MethodResult extends Wasm.Outcome {
  method: string;
}

/** Plain data that survives JSON. Samples are named by their position in the input. */
export interface Evaluation extends Wasm.Overview {
  methods: MethodResult[];
  unreadable: { sample: number; message: string }[];
}
