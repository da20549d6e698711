import type { Wasm } from "../generated/classic.js";
import type { ImageInput } from "../input/index.js";
import type { RunOptions } from "../run-options.js";

export type Protocol = Wasm.Protocol;
export type Rates = Wasm.Rates;
export type SweepPoint = Wasm.SweepPoint;

export interface EvaluationSample {
  label: string;
  /** A crop. It may be left out when every method brings its own descriptors. */
  image?: ImageInput;
  /** The file that it came from, by which messages then name it. */
  path?: string;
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
  /** How they were made, such as `{ model: faces.modelId }`, for the results to carry. */
  options?: Record<string, string | number | boolean>;
}

export type Contender = Wasm.Method | ClassicContender | DescriptorContender;

export interface EvaluateOptions extends Protocol, RunOptions {
  /** Default: Eigenfaces, Fisherfaces and LBPH. */
  methods?: readonly Contender[];
  /** Lists images that cannot be read in `unreadable` and goes on without them, in place of failing. */
  skipUnreadable?: boolean;
  /** Fits crops of odd proportions to the usual shape, or lists them in `unreadable`, in place of failing. */
  fitShapes?: boolean;
  /** What the images are, in a few words, for the results to carry. */
  about?: string;
}

/** What a method's figures were measured with. */
export interface Settings {
  /** A classic method's `method`, `preset`, `lighting` and `classifier`, and any other option that was given. */
  options: Omit<ClassicContender, "name"> | NonNullable<DescriptorContender["options"]>;
  /** The options of the protocol that were given, less the lists of samples; the `seed`; and the `splits` in words. */
  protocol: Omit<Protocol, "test" | "pairs"> & { seed: number; splits: string };
}

export interface MethodResult extends Wasm.Outcome {
  method: string;
  settings: Settings;
}

/** The samples that were not used as they came, by their position in the input. */
export interface Findings extends Pick<Wasm.Overview, "duplicates"> {
  /** Left out. Each message begins with the sample's path or number. */
  unreadable: { sample: number; message: string }[];
  /** Resampled to the usual shape. */
  fitted: number[];
}

/** Plain data that survives JSON. Samples are named by their position in the input. */
export interface Evaluation extends Wasm.Overview, Findings {
  /** The option of that name. */
  about: string;
  methods: MethodResult[];
}
