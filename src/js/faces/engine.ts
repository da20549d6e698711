// One recognizer in a wasm instance of its own. Turns captured images into frames and forwards.
import { loadAsset } from "../assets.js";
import { movable } from "../channel/transfer.js";
import { about } from "../error.js";
import type { Wasm } from "../generated/faces.js";
import { type Captured, recycle, toPixels } from "../input/index.js";
import type { GroupEngine } from "../library/group.js";
import type { OnProgress } from "../progress.js";
import type { Bytes } from "../storage/cipher.js";
import { Store } from "../storage/store.js";
import type { UnlockEngine } from "../unlock/unlock.js";
import type { GuideEngine } from "../video/guide.js";
import type { Scene, Track, WatchEngine } from "../video/watch.js";
import type { Files } from "./files.js";
import { addDetector, type Bindings, loadCurve, loadDescriber, loadLocator, loadWasm } from "./models.js";
import { Ongoing } from "./ongoing.js";
import type { CapturedSettings } from "./options.js";
import { type ImportSettings, People } from "./people.js";
import type { DescribedFace, Enrolled, Sample } from "./results.js";
import type { Query, Shot } from "./shots.js";

export interface Opening extends CapturedSettings {
  files: Files;
  gallery: Bytes | undefined;
  store: string | undefined;
}

/** How a call gathers its faces. */
interface Gathering {
  toDecide: boolean;
  /** What an error calls the image at this place, when there are several. */
  nameOf?: (index: number) => string;
  onEach?: (done: number) => void;
}

const numbered = (index: number) => `Image ${index}`;
const firstOrSecond = (index: number) => (index ? "The second image" : "The first image");

export class FacesEngine implements UnlockEngine, WatchEngine, GuideEngine<DescribedFace>, GroupEngine {
  #state: { wasm: Bindings; recognizer: Wasm.Recognizer; people: People; files: Files } | undefined;
  #store: Store | undefined;
  #grouping: Wasm.Grouping | undefined;
  readonly #report: OnProgress;
  readonly #watches = new Ongoing<Wasm.Watching>();
  readonly #guides = new Ongoing<Wasm.Guiding>();
  readonly #attempts = new Ongoing<Wasm.Unlocking>();

  constructor(report: OnProgress) {
    this.#report = report;
  }

  get #ready() {
    if (!this.#state) throw new Error("the engine is closed");
    return this.#state;
  }

  async open({ gallery, settings, source, detector, store, files }: Opening) {
    this.#store = store === undefined ? undefined : new Store(store);
    let done = 0;
    const counted = <T>(loading: Promise<T>) => {
      loading.then(() => this.#report({ stage: "models", done: ++done, total: 3 })).catch(() => {});
      return loading;
    };
    const loading = counted(loadWasm(files));
    const locating = counted(loadLocator(loading, files));
    const wasm = await loading;
    const seed = gallery && new wasm.Saved(gallery);

    // A gallery reopens with the model that made it, so what is saved is read before the describer.
    const start = async (saved: Wasm.Saved | undefined) => {
      const setup = saved?.setup(settings) ?? new wasm.Setup(settings);
      const describing = counted(loadDescriber(setup, files, source));
      const [locator, describer, curve] = await Promise.all([locating, describing, loadCurve(wasm, setup, files)]);
      const recognizer = new wasm.Recognizer(setup, locator, describer, curve);
      if (detector) await addDetector(recognizer, detector);
      const people = new People(wasm, recognizer, this.#store);
      this.#state = { wasm, recognizer, people, files };
    };
    if (this.#store) {
      await this.#store.pull(async ({ records }) => {
        const newest = records.at(-1);
        await start(newest ? new wasm.Saved(newest) : seed);
        this.#ready.people.apply({ afresh: true, records });
      });
    } else {
      await start(seed);
    }
    if (seed) await this.#ready.people.seed(seed, this.#report);
    return { ...this.#ready.recognizer.about(), header: this.#ready.recognizer.saveHeader() as Bytes };
  }

  close(): void {
    this.#store?.close();
    this.#state = undefined;
  }

  async list(call: "detect" | "align" | "describe" | "identify", shot: Shot<Captured>, landmarks: boolean) {
    if (call === "identify") await this.#ready.people.refresh("live" in shot[0] && shot[0].live !== undefined);
    return this.#ready.recognizer[call](await this.#frame(shot), landmarks) as unknown[];
  }

  async identifyDescribed(shots: Shot[]): Promise<Wasm.Identity[]> {
    const { recognizer, people } = this.#ready;
    await people.refresh();
    return this.#withFaces(shots, { toDecide: true }, (faces) => recognizer.identifyDescribed(faces));
  }

  async verify(name: string, shots: Shot[]): Promise<Wasm.Verdict> {
    const { recognizer, people } = this.#ready;
    await people.refresh();
    recognizer.checkEnrolled(name);
    return this.#withFaces(shots, { toDecide: true }, (faces) => recognizer.decide(faces, name));
  }

  compare(shots: Shot[]): Promise<Wasm.Verdict> {
    const { recognizer } = this.#ready;
    return this.#withFaces(shots, { toDecide: true, nameOf: firstOrSecond }, (faces) => recognizer.decide(faces));
  }

  enroll(name: string, shots: Shot[], force: boolean): Promise<Enrolled> {
    const onEach = (done: number) => this.#report({ stage: "enroll", done, total: shots.length });
    return this.#withFaces(shots, { toDecide: false, onEach }, (faces) =>
      this.#ready.people.enroll(name, faces, force),
    );
  }

  addToGroup(photos: string[][], firstIndex: number): void {
    const { wasm, recognizer } = this.#ready;
    this.#grouping ??= new wasm.Grouping();
    for (const [index, templates] of photos.entries()) {
      try {
        this.#grouping.addPhoto(recognizer, templates);
      } catch (error) {
        throw about(`Photo ${firstIndex + index}`, error);
      }
    }
  }

  group(options: Wasm.GroupOptions): Uint32Array {
    const { wasm, recognizer } = this.#ready;
    const grouping = this.#grouping ?? new wasm.Grouping();
    this.#grouping = undefined;
    try {
      const flat = grouping.finish(recognizer, options, this.#report);
      movable(flat.buffer as ArrayBuffer);
      return flat;
    } finally {
      grouping.free();
    }
  }

  beginWatch(query: Query, landmarks: boolean): number {
    return this.#watches.begin(new this.#ready.wasm.Watching(this.#ready.recognizer, query, landmarks));
  }

  async continueWatch(id: number, image: Captured, query: Query, time: number): Promise<Scene> {
    await this.#ready.people.refresh(true);
    const frame = await this.#frame([image, query], time);
    return this.#watches.get(id).step(this.#ready.recognizer, frame, time);
  }

  endWatch(id: number): Track[] {
    return this.#watches.end(id, (watch) => watch.finish());
  }

  beginGuide(): number {
    return this.#guides.begin(new this.#ready.wasm.Guiding());
  }

  async continueGuide(id: number, image: Captured, time: number): Promise<Wasm.GuideStatus> {
    const frame = await this.#frame([image, {}], time);
    return this.#guides.get(id).step(this.#ready.recognizer, frame, time);
  }

  endGuide(id: number): DescribedFace[] {
    return this.#guides.end(id, (guide) => guide.finish());
  }

  async beginUnlock(name: string, options: Wasm.UnlockOptions, seed: number) {
    const { wasm, recognizer, people } = this.#ready;
    await people.refresh();
    const attempt = new wasm.Unlocking(recognizer, name, options, seed);
    return { id: this.#attempts.begin(attempt), timeout: attempt.timeout() };
  }

  async continueUnlock(id: number, image: Captured, time: number) {
    const { recognizer, people } = this.#ready;
    const { data, width, height } = await this.#pixels(image, {});
    await people.refresh(true);
    const attempt = this.#attempts.get(id);
    const status = attempt.step(recognizer, data, width, height, time);
    recycle(data);
    return { status, hasCompared: attempt.hasCompared() };
  }

  /** The verdict. An attempt that has none yet fails. */
  endUnlock(id: number): Wasm.Status {
    return this.#attempts.end(id, (attempt) => attempt.giveUp());
  }

  import(gallery: Bytes, settings: ImportSettings): Promise<void> {
    return this.#ready.people.import(gallery, settings, this.#report);
  }

  async people() {
    await this.#ready.people.refresh();
    return this.#ready.recognizer.people();
  }

  async samples(name: string): Promise<Sample[]> {
    await this.#ready.people.refresh();
    return this.#ready.recognizer.samples(name);
  }

  edit(edit: Wasm.Edit): Promise<boolean> {
    return this.#ready.people.edit(edit);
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

  /** Describes the one face of each image, and hands those and the described faces to `use`. */
  async #withFaces<T>(
    shots: Shot[],
    { toDecide, nameOf = numbered, onEach }: Gathering,
    use: (faces: Wasm.Faces) => T | Promise<T>,
  ): Promise<T> {
    const { wasm, recognizer } = this.#ready;
    const faces = new wasm.Faces();
    try {
      for (const [index, [source, query]] of shots.entries()) {
        try {
          if (source.kind === "described") faces.addTemplate(source.template, source.picture, query);
          else recognizer.capture(faces, await this.#frame([source, query]), toDecide);
        } catch (error) {
          throw shots.length > 1 ? about(nameOf(index), error, index) : error;
        }
        onEach?.(index + 1);
      }
      return await use(faces);
    } finally {
      faces.free();
    }
  }

  #pixels(image: Captured, query: Query) {
    const { wasm, recognizer, files } = this.#ready;
    return toPixels(image, { wasm, codecs: files["codecs.wasm"] }, recognizer.maxSide(query));
  }

  /** Also fetches the full-range detector, the first time that a search needs it. A `time` makes it a video's frame. */
  async #frame([image, query]: Shot<Captured>, time?: number): Promise<Wasm.Frame> {
    const { wasm, recognizer, files } = this.#ready;
    const pixels = await this.#pixels(image, query);
    const { data, width, height, scale } = pixels;
    const live = time === undefined ? pixels.live : { source: 0, time };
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
