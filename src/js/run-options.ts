import { OwnfaceError } from "./error.js";
import type { OnProgress } from "./progress.js";

/** Where and how a long call runs. */
export interface RunOptions {
  /** The folder that holds a copy of `ownface/dist/assets`, for bundlers that leave those files behind. */
  assets?: string | URL;
  /** Whether the work runs in a worker. Default: on a page's main thread, yes; in Node, for long jobs. */
  worker?: boolean;
  onProgress?: OnProgress;
  /** Cancels the call, which then rejects with the code `cancelled`. */
  signal?: AbortSignal;
}

/** Refuses an argument of the wrong kind. `wanted` completes "`name` must be …". */
export function expect(holds: boolean, name: string, value: unknown, wanted: string): asserts holds {
  if (holds) return;
  const plain = typeof value === "string" ? JSON.stringify(value.slice(0, 58)) : value;
  const shown = typeof plain === "object" && plain !== null ? Object.prototype.toString.call(plain) : String(plain);
  throw new OwnfaceError("bad-option", `${name} must be ${wanted}, but is ${shown.slice(0, 60)} (${typeof value}).`);
}

/** Refuses any of these options that is given and is no function. */
export function expectFunctions(options: Record<string, unknown>): void {
  for (const [name, given] of Object.entries(options)) {
    expect(given == null || typeof given === "function", `\`${name}\``, given, "a function");
  }
}

/** Whether `for await` takes it, and it is not just a file's bytes. */
export const isSequence = (value: unknown): boolean =>
  typeof value === "object" &&
  !ArrayBuffer.isView(value) &&
  [Symbol.iterator, Symbol.asyncIterator].some((key) => key in Object(value));

/** Parts the options that stay on this thread from those that go to the engine. */
export function splitOptions<Options extends RunOptions>(
  options: Options,
): [RunOptions, Omit<Options, keyof RunOptions>] {
  expect(typeof options === "object" && options !== null, "The options", options, "an object");
  const { assets, worker, onProgress, signal, ...rest } = options;
  expect(!assets || typeof assets === "string" || assets instanceof URL, "`assets`", assets, "a URL or a path");
  expectFunctions({ onProgress });
  expect(signal == null || typeof signal.addEventListener === "function", "`signal`", signal, "an AbortSignal");
  return [{ assets, worker, onProgress, signal }, withoutUndefined(rest)];
}

/** Rust takes a key that is present for a value, so those that are undefined are left out. */
export const withoutUndefined = <T extends object>(options: T): T =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as T;

/** A private copy of bytes that the caller passed as `name`. */
export function copyBytes(bytes: Uint8Array | ArrayBuffer, name: string): Uint8Array<ArrayBuffer> {
  if (ArrayBuffer.isView(bytes))
    return new Uint8Array(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  expect(
    Object.prototype.toString.call(bytes) === "[object ArrayBuffer]",
    name,
    bytes,
    "a Uint8Array or an ArrayBuffer",
  );
  return new Uint8Array(bytes.slice(0));
}
