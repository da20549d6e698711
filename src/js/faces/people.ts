// Keeps the gallery in wasm and the store, if there is one, in step. The store is written first.
import type { Wasm } from "../generated/faces.js";
import type { Changes, Store } from "../storage/store.js";
import type { Bindings } from "./models.js";

/** How long a video may go on naming people by what another tab has since changed. */
const VIDEO_REFRESH_MS = 250;

export class People {
  readonly #wasm: Bindings;
  readonly #recognizer: Wasm.Recognizer;
  readonly #store: Store | undefined;
  #refreshed = Number.NEGATIVE_INFINITY;

  constructor(wasm: Bindings, recognizer: Wasm.Recognizer, store: Store | undefined) {
    this.#wasm = wasm;
    this.#recognizer = recognizer;
    this.#store = store;
  }

  apply({ afresh, records }: Changes): void {
    if (afresh) this.#recognizer.clear();
    for (const record of records) this.#recognizer.add(this.#wasm.Batch.load(record));
  }

  /** Catches up with other tabs. */
  async refresh(forVideo = false): Promise<void> {
    if (!this.#store || (forVideo && performance.now() - this.#refreshed < VIDEO_REFRESH_MS)) return;
    await this.#store.pull((changes) => this.apply(changes));
    this.#refreshed = performance.now();
  }

  /** Adds the vetted batch that `prepare` makes from the up-to-date gallery, and returns its report. */
  add<Report>(prepare: () => [Wasm.Batch, Report]): Promise<Report> {
    return this.#change(async () => {
      const [batch, report] = prepare();
      await this.#store?.append(batch.saveEach()).catch((error) => {
        batch.free();
        throw error;
      });
      this.#recognizer.add(batch);
      return report;
    });
  }

  forget(name: string): Promise<boolean> {
    return this.#change(async () => {
      await this.#store?.remove(name);
      return this.#recognizer.forget(name);
    });
  }

  async erase(): Promise<void> {
    await this.#store?.erase();
    this.#recognizer.clear();
  }

  #change<T>(work: () => Promise<T>): Promise<T> {
    return this.#store?.exclusively(() => this.refresh().then(work)) ?? work();
  }
}
