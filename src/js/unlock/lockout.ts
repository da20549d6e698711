// Counts failed attempts for each name, and makes the user wait after five.
import { describeError, OwnfaceError } from "../error.js";

const FREE_FAILURES = 5;
const FIRST_WAIT_MS = 30_000;
const LONGEST_WAIT_MS = 3_600_000;

interface Tally {
  failures: number;
  /** When the last attempt was counted, by `Date.now()`. */
  at: number;
}

/** A page keeps its tallies over a reload. Node and workers have no such storage, and keep them in memory. */
const memory: Record<string, string> = {};
const tallies = (): Record<string, string> => (typeof document === "undefined" ? memory : localStorage);

/** FNV-1a cut to 16 bits: enough to tell a gallery's people apart, and too little to give a name away. */
function tag(name: string): number {
  const mix = (hash: number, byte: number) => Math.imul(hash ^ byte, 0x01000193);
  const hash = new TextEncoder().encode(name).reduce(mix, 0x811c9dc5);
  return (hash ^ (hash >>> 16)) & 0xffff;
}

/** The tallies of one store, or of all recognizers that have none. */
export class Lockout {
  readonly #prefix: string;

  constructor(store: string | undefined) {
    this.#prefix = `ownface-unlock:${JSON.stringify(store ?? "")}:`;
  }

  /** The milliseconds until `name` may try again. The wait doubles with each further failure. */
  wait(name: string): number {
    const { failures, at } = this.#read(name);
    if (failures < FREE_FAILURES) return 0;
    const wait = Math.min(FIRST_WAIT_MS * 2 ** (failures - FREE_FAILURES), LONGEST_WAIT_MS);
    // After the clock was set back, the wait starts anew rather than lasting for years.
    if (at > Date.now()) this.restartWait(name);
    return Math.min(Math.max(at + wait - Date.now(), 0), wait);
  }

  /** Counts an attempt as failed before it runs, so that reloading cannot hide it. Returns the way to undo that. */
  count(name: string): () => void {
    const [before, at] = [this.#read(name), Date.now()];
    this.#write(name, { failures: before.failures + 1, at });
    return () => {
      const now = this.#read(name);
      if (now.failures <= 1) this.clear(name);
      else this.#write(name, { failures: now.failures - 1, at: now.at === at ? before.at : now.at });
    };
  }

  /** The wait runs from the end of a failed attempt. */
  restartWait(name: string): void {
    const { failures } = this.#read(name);
    if (failures > 0) this.#write(name, { failures, at: Date.now() });
  }

  /** Failures follow a person to a new name, so that a rename gives no fresh tries. */
  move(from: string, to: string): void {
    try {
      const [moved, known] = [this.#read(from), this.#read(to)];
      this.clear(from);
      if (moved.failures >= Math.max(known.failures, 1)) this.#write(to, moved);
    } catch {
      // Storage that cannot be reached holds no tallies.
    }
  }

  /** Forgets the failures of one name, or of all. */
  clear(name?: string): void {
    try {
      const keys = name === undefined ? Object.keys(tallies()) : [this.#prefix + tag(name)];
      for (const key of keys) if (key.startsWith(this.#prefix)) delete tallies()[key];
    } catch {
      // Storage that cannot be reached holds no tallies.
    }
  }

  #read(name: string): Tally {
    const [failures, at] = (withStorage(() => tallies()[this.#prefix + tag(name)]) ?? "").split(" ").map(Number);
    return { failures: failures || 0, at: at || 0 };
  }

  #write(name: string, { failures, at }: Tally): void {
    withStorage(() => Object.assign(tallies(), { [this.#prefix + tag(name)]: `${failures} ${at}` }));
  }
}

/** Without a count there would be no limit on tries, so `unlock` does not run without it. */
function withStorage<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    const message = `unlock counts failed attempts in localStorage, which failed (${describeError(cause)}). Let this site store data.`;
    throw new OwnfaceError("storage", message, { cause });
  }
}
