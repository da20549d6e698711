// Holds the models of `ownface/classic` in one wasm instance, and feeds them pixels.
import { movable } from "../channel/transfer.js";
import { naming, OwnfaceError } from "../error.js";
import glue, { type Wasm } from "../generated/classic.js";
import { type Captured, type Pixels, type RawImage, toPixels } from "../input/index.js";
import type { OnProgress } from "../progress.js";
import { instantiate } from "../wasm.js";
import { takeIn } from "./intake.js";
import { type CapturedSample, maxSideFor, type NamedSample } from "./samples.js";
import { type Job, runEvaluation } from "./trials.js";

/** The mean face and the eigenfaces or fisherfaces. With pixels for features, each is a picture of the model's `size`. */
export interface Basis {
  mean: Float32Array;
  /** Of unit length, strongest first. */
  vectors: Float32Array[];
  /** Eigenfaces: the variance along each vector. Fisherfaces: its between- over within-label variance. */
  eigenvalues: Float32Array;
  /** The variance in all directions, of which each eigenface explains a share. */
  totalVariance: number;
}

export class ClassicEngine {
  #wasm!: ReturnType<typeof glue>;
  #codecs!: string;
  readonly #models = new Map<number, Wasm.Model>();
  readonly #report: OnProgress;
  #lastId = 0;

  constructor(report: OnProgress) {
    this.#report = report;
  }

  async open(url: string, codecs: string): Promise<void> {
    this.#wasm = await instantiate(glue, url);
    this.#codecs = codecs;
  }

  close(): void {
    this.#models.clear();
  }

  async train(method: Wasm.Method, samples: CapturedSample[], options: Wasm.Options) {
    const train = (read: Wasm.Samples) => this.#wasm.Model.train(method, read, options, this.#report);
    return this.#keep(await this.#withSamples(samples, maxSideFor(options), train));
  }

  evaluate(job: Job) {
    return runEvaluation(this.#wasm, job, this.#pixels.bind(this), this.#report);
  }

  /** `images` holds the new pixels of the samples that were fitted, by position. */
  async tidy(samples: NamedSample[]) {
    const read = new this.#wasm.Samples(samples.length);
    const intake = { samples, maxSide: maxSideFor({}), skipUnreadable: true, fitShapes: true };
    const { kept, positionOf, ...found } = await takeIn(intake, read, this.#pixels.bind(this), this.#report);
    const fitted = new Set(found.fitted);
    const images = new Map<number, RawImage>();
    for (const [sample, { position }] of kept.entries())
      if (fitted.has(position)) images.set(position, read.image(sample));
    return { ...found, duplicates: read.duplicates().map((group) => group.map(positionOf)), images };
  }

  load(bytes: Uint8Array) {
    return this.#keep(this.#wasm.Model.load(bytes));
  }

  save(id: number): Uint8Array {
    const bytes = this.#model(id).save();
    movable(bytes.buffer as ArrayBuffer);
    return bytes;
  }

  async add(id: number, samples: CapturedSample[]): Promise<Wasm.ModelInfo> {
    const model = this.#model(id);
    await this.#withSamples(samples, undefined, (read) => model.add(read, this.#report));
    return model.info();
  }

  remove(id: number, label: string) {
    return { removed: this.#model(id).remove(label), info: this.#model(id).info() };
  }

  decode(image: Captured, maxSide: number | undefined): Promise<Pixels> {
    return this.#pixels(image, maxSide);
  }

  async nearest(id: number, image: Captured, count: number): Promise<Wasm.Match[]> {
    const { data, width, height } = await this.#pixels(image);
    return this.#model(id).nearest(data, width, height, count);
  }

  async measure(id: number, image: Captured, what: "features" | "distances"): Promise<Float32Array> {
    const { data, width, height } = await this.#pixels(image);
    return this.#model(id)[what](data, width, height);
  }

  async lbpImage(id: number, image: Captured): Promise<RawImage> {
    const { data, width, height } = await this.#pixels(image);
    return this.#model(id).lbpImage(data, width, height);
  }

  reconstruct(id: number, coordinates: Float32Array): RawImage {
    return this.#model(id).reconstruct(coordinates);
  }

  basis(id: number): Basis {
    const model = this.#model(id);
    const [mean, all, eigenvalues] = [model.mean(), model.basis(), model.eigenvalues()];
    movable(all.buffer as ArrayBuffer);
    const vectors = Array.from(eigenvalues, (_, i) => all.subarray(i * mean.length, (i + 1) * mean.length));
    return { mean, vectors, eigenvalues, totalVariance: model.totalVariance() };
  }

  free(id: number): void {
    this.#models.get(id)?.free();
    this.#models.delete(id);
  }

  #model(id: number): Wasm.Model {
    const model = this.#models.get(id);
    if (!model) throw new OwnfaceError("disposed", "This model was disposed. Train or load it again.");
    return model;
  }

  #keep(model: Wasm.Model): { id: number; info: Wasm.ModelInfo } {
    this.#models.set(++this.#lastId, model);
    return { id: this.#lastId, info: model.info() };
  }

  #pixels(image: Captured, maxSide?: number): Promise<Pixels> {
    return toPixels(image, { wasm: this.#wasm, codecs: this.#codecs }, maxSide);
  }

  async #withSamples<T>(samples: CapturedSample[], maxSide: number | undefined, use: (read: Wasm.Samples) => T) {
    const read = new this.#wasm.Samples(samples.length);
    try {
      for (const [index, { label, image }] of samples.entries()) {
        if (index % 16 === 0) this.#report({ stage: "images", done: index, total: samples.length });
        await naming(`Sample ${index} (${JSON.stringify(label)})`, async () => {
          const { data, width, height } = await this.#pixels(image, maxSide);
          read.push(label, data, width, height);
        });
      }
      return use(read);
    } finally {
      read.free();
    }
  }
}
