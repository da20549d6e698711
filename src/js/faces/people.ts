// Keeps the gallery in wasm and the store, if there is one, in step. The store is written first.
import type { Wasm } from "../generated/faces.js";
import type { OnProgress } from "../progress.js";
import type { Bytes } from "../storage/cipher.js";
import type { Changes, Store } from "../storage/store.js";
import type { Bindings } from "./models.js";

/** How long a video may go on naming people by what another tab has since changed. */
const VIDEO_REFRESH_MS = 250;

/** As Rust takes them: `rename` is a list of pairs. */
export interface ImportSettings {
  force?: boolean;
  rename?: [string, string][];
}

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
    for (const record of records) this.#recognizer.restore(new this.#wasm.Saved(record));
  }

  /** Catches up with other tabs. */
  async refresh(forVideo = false): Promise<void> {
    if (!this.#store || (forVideo && performance.now() - this.#refreshed < VIDEO_REFRESH_MS)) return;
    await this.#store.pull((changes) => this.apply(changes));
    this.#refreshed = performance.now();
  }

  enroll(name: string, faces: Wasm.Faces, force: boolean): Promise<Wasm.Enrolled> {
    return this.#upToDate(async () => {
      const [change, enrolled] = this.#recognizer.planEnrolment(name, faces, force);
      await this.#commit(change);
      return enrolled;
    });
  }

  /** Whether it changed anything. */
  edit(edit: Wasm.Edit): Promise<boolean> {
    return this.#upToDate(() => this.#commit(this.#recognizer.plan(edit)));
  }

  async import(gallery: Bytes, settings: ImportSettings, report: OnProgress): Promise<void> {
    const plan = () => this.#recognizer.planImport(new this.#wasm.Saved(gallery), settings, report);
    await this.#upToDate(() => this.#commit(plan()));
  }

  /** Adds what the option `gallery` brings. A store takes each sample only once, so that edits outlive a reload. */
  async seed(saved: Wasm.Saved, report: OnProgress): Promise<void> {
    await this.#upToDate(async () => {
      const before = await this.#store?.seeded();
      const added = before !== undefined && saved.skip(before);
      await this.#commit(this.#recognizer.planImport(saved, {}, report), added ? before + added : undefined);
    });
  }

  async erase(): Promise<void> {
    await this.#store?.erase();
    this.#recognizer.clear();
  }

  #upToDate<T>(work: () => Promise<T>): Promise<T> {
    return this.#store?.exclusively(() => this.refresh().then(work)) ?? work();
  }

  async #commit(change: Wasm.Change, seeded?: string): Promise<boolean> {
    const changes = !change.isEmpty();
    if (this.#store && (changes || seeded)) {
      const update = { replaced: change.replaced(), records: this.#recognizer.records(change), seeded };
      await this.#store.update(update).catch((error) => {
        change.free();
        throw error;
      });
    }
    this.#recognizer.apply(change);
    return changes;
  }
}
