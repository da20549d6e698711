// The engine's side of unlocking: the attempts under way, by number.
import type { Wasm } from "../generated/faces.js";
import { type Pixels, recycle } from "../input/index.js";
import type { Bindings } from "./models.js";

export class Attempts {
  readonly #wasm: Bindings;
  readonly #recognizer: Wasm.Recognizer;
  readonly #open = new Map<number, Wasm.Unlocking>();
  #count = 0;

  constructor(wasm: Bindings, recognizer: Wasm.Recognizer) {
    this.#wasm = wasm;
    this.#recognizer = recognizer;
  }

  begin(name: string, options: Wasm.UnlockOptions, seed: number): { id: number; timeout: number } {
    const attempt = new this.#wasm.Unlocking(this.#recognizer, name, options, seed);
    this.#open.set(++this.#count, attempt);
    return { id: this.#count, timeout: attempt.timeout() };
  }

  step(id: number, { data, width, height }: Pixels, time: number): { status: Wasm.Status; hasCompared: boolean } {
    const attempt = this.#open.get(id) as Wasm.Unlocking;
    const status = attempt.step(this.#recognizer, data, width, height, time);
    recycle(data);
    return { status, hasCompared: attempt.hasCompared() };
  }

  /** The verdict. An attempt that has none yet fails. */
  end(id: number): Wasm.Status {
    const attempt = this.#open.get(id) as Wasm.Unlocking;
    const status = attempt.giveUp();
    this.#open.delete(id);
    attempt.free();
    return status;
  }
}
