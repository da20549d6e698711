// One recognizer in a wasm instance of its own. Turns captured images into frames and forwards.
import { loadAsset } from "../assets.js";
import { movable } from "../channel/transfer.js";
import { naming } from "../error.js";
import type { Wasm } from "../generated/faces.js";
import { type Captured, recycle, toPixels } from "../input/index.js";
import type { OnProgress } from "../progress.js";
import type { Bytes } from "../storage/cipher.js";
import { Store } from "../storage/store.js";
import { Attempts } from "../unlock/attempts.js";
import type { Files } from "./files.js";
import { type Bindings, loadDescriber, loadLocator, loadWasm } from "./models.js";
import type { CapturedModel, Query } from "./options.js";
import { People } from "./people.js";

/** What a recognizer keeps from its options. */
interface Config {
  files: Files;
  assets: string | undefined;
  settings: Wasm.RecognizerOptions;
}

export interface Setup extends Config {
  model?: CapturedModel | undefined;
  gallery: Bytes | undefined;
  store: string | undefined;
}

/** An image, and the options of the call for it. */
export type Shot = readonly [Captured, Query];

/** A photo is halved until the smallest face looked for has about this many pixels, or it fits `MIN_SIDE`. */
const FACE_PIXELS = 128;
const MIN_SIDE = 2560;

export class FacesEngine {
  #state: ({ wasm: Bindings; recognizer: Wasm.Recognizer; people: People; attempts: Attempts } & Config) | undefined;
  #store: Store | undefined;
  readonly #report: OnProgress;

  constructor(report: OnProgress) {
    this.#report = report;
  }

  get #ready() {
    if (!this.#state) throw new Error("the engine is closed");
    return this.#state;
  }

  async open({ gallery, model, store, ...config }: Setup): Promise<Wasm.Header> {
    this.#store = store === undefined ? undefined : new Store(store);
    let done = 0;
    const counted = <T>(loading: Promise<T>) => {
      loading.then(() => this.#report({ stage: "models", done: ++done, total: 3 })).catch(() => {});
      return loading;
    };
    const loading = counted(loadWasm(config.files));
    const locating = counted(loadLocator(loading, config.files));

    // A gallery reopens with the method that made it, so what is saved is read before the describer.
    const start = async (saved: Bytes | undefined) => {
      const batch = saved && (await loading).Batch.load(saved);
      const { method = "fisher-lbp", classifier = "nearest" } = batch?.header() ?? {};
      const options = { method, classifier, ...config.settings };
      const describing = counted(loadDescriber(loading, config.files, options.method, model));
      const [wasm, locator, describer] = await Promise.all([loading, locating, describing]);
      const recognizer = new wasm.Recognizer(locator, describer, options);
      const people = new People(wasm, recognizer, this.#store);
      this.#state = { wasm, recognizer, people, attempts: new Attempts(wasm, recognizer), ...config };
      if (batch) recognizer.add(batch);
    };
    if (this.#store) {
      await this.#store.pull(async ({ records }) => {
        await start(records.at(-1) ?? gallery);
        this.#ready.people.apply({ afresh: true, records });
      });
      if (gallery) await this.import(gallery);
    } else {
      await start(gallery);
    }
    return this.#ready.recognizer.header();
  }

  close(): void {
    this.#store?.close();
    this.#state = undefined;
  }

  async find(call: "detect" | "align" | "describe", shot: Shot): Promise<unknown[]> {
    return this.#ready.recognizer[call](await this.#frame(shot));
  }

  async identify(shot: Shot): Promise<unknown[]> {
    await this.#ready.people.refresh("live" in shot[0] && shot[0].live !== undefined);
    return this.#ready.recognizer.identify(await this.#frame(shot));
  }

  async verify(name: string, shot: Shot): Promise<Wasm.Verdict> {
    await this.#ready.people.refresh();
    return this.#ready.recognizer.verify(name, await this.#frame(shot));
  }

  async compare(shots: Shot[]): Promise<Wasm.Verdict> {
    const frames: Wasm.Frame[] = [];
    try {
      for (const shot of shots) {
        frames.push(await naming(frames.length ? "The second image" : "The first image", () => this.#frame(shot)));
      }
      return this.#ready.recognizer.compare(...(frames as [Wasm.Frame, Wasm.Frame]));
    } finally {
      for (const frame of frames) frame.free();
    }
  }

  async enroll(name: string, shots: Shot[]): Promise<Wasm.Enrolled> {
    const { wasm, recognizer, people } = this.#ready;
    const captures = new wasm.Captures();
    try {
      for (const [index, shot] of shots.entries()) {
        const capture = async () => recognizer.capture(captures, await this.#frame(shot));
        await (shots.length > 1 ? naming(`Image ${index}`, capture) : capture());
        this.#report({ stage: "enroll", done: index + 1, total: shots.length });
      }
      return await people.add(() => recognizer.prepareEnrolment(name, captures));
    } finally {
      captures.free();
    }
  }

  async beginUnlock(name: string, options: Wasm.UnlockOptions, seed: number) {
    await this.#ready.people.refresh();
    return this.#ready.attempts.begin(name, options, seed);
  }

  async continueUnlock(id: number, image: Captured, time: number) {
    const { wasm, assets, people, attempts } = this.#ready;
    const pixels = await toPixels(image, { wasm, maxSide: MIN_SIDE, assets });
    await people.refresh(true);
    return attempts.step(id, pixels, time);
  }

  endUnlock(id: number): Wasm.Status {
    return this.#ready.attempts.end(id);
  }

  import(gallery: Bytes): Promise<void> {
    const { wasm, recognizer, people } = this.#ready;
    return people.add(() => [recognizer.vet(wasm.Batch.load(gallery)), undefined]);
  }

  async people(): Promise<[name: string, samples: number][]> {
    await this.#ready.people.refresh();
    return this.#ready.recognizer.people();
  }

  forget(name: string): Promise<boolean> {
    return this.#ready.people.forget(name);
  }

  erase(): Promise<void> {
    return this.#ready.people.erase();
  }

  async save(): Promise<Bytes> {
    await this.#ready.people.refresh();
    const bytes = this.#ready.recognizer.save() as Bytes;
    movable(bytes.buffer);
    return bytes;
  }

  /** Also fetches the full-range detector, the first time that a search needs it. */
  async #frame([image, query]: Shot): Promise<Wasm.Frame> {
    const { wasm, recognizer, files, assets, settings } = this.#ready;
    const maxSide = Math.max(MIN_SIDE, Math.ceil(FACE_PIXELS / Number(query.minFace ?? settings.minFace)) || 0);
    const { data, width, height, scale, live } = await toPixels(image, { wasm, maxSide, assets });
    const frame = new wasm.Frame(data, width, height, scale, query, live?.source, live?.time);
    recycle(data);
    try {
      if (recognizer.lacksFullRange(frame)) {
        await loadAsset(files["blazeface-full.tflite"], (bytes) => recognizer.addFullRange(bytes));
      }
      return frame;
    } catch (error) {
      frame.free();
      throw error;
    }
  }
}
