import type { Wasm } from "../generated/classic.js";
import { Backlog, capture, type ImageInput, type RawImage } from "../input/index.js";
import { expect, type RunOptions, splitOptions } from "../run-options.js";
import type { ClassicChannel } from "./connect.js";
import type { Basis } from "./engine.js";
import { captureSamples, type Sample } from "./samples.js";

/** Frees a model that was dropped without `dispose`. */
const abandoned = new FinalizationRegistry<() => Promise<void>>((free) => free());

/** A trained model, from `train` or `load`. */
export class Model {
  readonly #channel: ClassicChannel;
  readonly #backlog = new Backlog();
  readonly #id: number;
  readonly #free: () => Promise<void>;
  #info: Wasm.ModelInfo;

  /** @internal */
  constructor(channel: ClassicChannel, id: number, info: Wasm.ModelInfo, free: () => Promise<void>) {
    this.#channel = channel;
    this.#id = id;
    this.#info = info;
    this.#free = free;
    abandoned.register(this, free);
  }

  /** Its method, labels and sizes. */
  get info(): Readonly<Wasm.ModelInfo> {
    return this.#info;
  }

  /** The `k` best labels, best first. The nearest label is no claim that the face is known. */
  async nearest(image: ImageInput, k = 1): Promise<Wasm.Match[]> {
    expect(k >= 1 && k === Math.floor(k), "`k`", k, "a whole number from 1 up");
    const args = () => capture(image).then((held) => [this.#id, held, Math.min(k, 2 ** 31)] as const);
    return this.#backlog.admit([image], () => this.#channel.call("nearest", args()));
  }

  /** The distance to each sample, in the order in which they were added. */
  distances(image: ImageInput): Promise<Float32Array> {
    return this.#measure(image, "distances");
  }

  /** The vector that is compared: the histograms, or the projection onto the eigenfaces or fisherfaces. */
  features(image: ImageInput): Promise<Float32Array> {
    return this.#measure(image, "features");
  }

  /** Eigenfaces: the grey face that `features` stand for. The first few of them give a rougher one. */
  async reconstruct(features: ArrayLike<number>): Promise<RawImage> {
    expect(
      (Array.isArray(features) && features.every(Number.isFinite)) || features instanceof Float32Array,
      "The features",
      features,
      "what `features` returned",
    );
    return this.#channel.call("reconstruct", [this.#id, Float32Array.from(features)]);
  }

  /** The mean face, the eigenfaces or fisherfaces, and their eigenvalues. */
  basis(): Promise<Basis> {
    return this.#channel.call("basis", [this.#id]);
  }

  /** Each pixel's LBP code, as a grey image. */
  lbpImage(image: ImageInput): Promise<RawImage> {
    const args = () => capture(image).then((held) => [this.#id, held] as const);
    return this.#backlog.admit([image], () => this.#channel.call("lbpImage", args()));
  }

  /** Adds samples, all or none. Eigenfaces and Fisherfaces project them without refitting. */
  async add(samples: Iterable<Sample>, options: Pick<RunOptions, "onProgress"> = {}): Promise<void> {
    const [{ onProgress }] = splitOptions(options);
    const args = captureSamples(samples).then((held) => [this.#id, held] as const);
    this.#info = await this.#channel.call("add", args, onProgress);
  }

  /** Removes a label's samples, and returns how many there were. */
  async remove(label: string): Promise<number> {
    expect(typeof label === "string", "The label", label, "a string");
    const { removed, info } = await this.#channel.call("remove", [this.#id, label]);
    this.#info = info;
    return removed;
  }

  /** The model as bytes for `load`. They are not encrypted. */
  save(): Promise<Uint8Array> {
    return this.#channel.call("save", [this.#id]);
  }

  /** Frees its memory now, once earlier calls have been answered. */
  dispose(): Promise<void> {
    return this.#free();
  }

  #measure(image: ImageInput, what: "features" | "distances"): Promise<Float32Array> {
    const args = () => capture(image).then((held) => [this.#id, held, what] as const);
    return this.#backlog.admit([image], () => this.#channel.call("measure", args()));
  }
}
