// Node's worker threads: starting one, and the way back from inside it.
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { parentPort, type TransferListItem, Worker } from "node:worker_threads";
import type { Port, Thread, ThreadEvents } from "../thread.js";
import { findBundled } from "./files.js";

/** Work in place lets the event loop turn at least this often, between two images. */
const BREATH_MS = 10;

/** Each web worker has a twin for Node. Bundlers find them by these expressions. */
const TWINS = {
  faces: () => new URL("../assets/faces-thread.mjs", import.meta.url),
  classic: () => new URL("../assets/classic-thread.mjs", import.meta.url),
  opencv: () => new URL("../assets/opencv-thread.mjs", import.meta.url),
};

/** The one beside the web worker, as in a copy of the assets, or else the package's own. */
function twinOf(url: string): URL {
  const engine = (/(faces|classic|opencv)-worker[^/]*$/.exec(url)?.[1] ?? "faces") as keyof typeof TWINS;
  const beside = new URL(`${engine}-thread.mjs`, url);
  return existsSync(beside) ? beside : findBundled(`${engine}-thread.mjs`, TWINS[engine]);
}

export const canStartWorker = (url: string): boolean => {
  try {
    return existsSync(twinOf(url));
  } catch {
    // A CommonJS bundle that was moved away from the package cannot tell where it would be.
    return false;
  }
};

/** A thread takes about 50 ms to start, so only long jobs get one unless the caller says otherwise. */
export const prefersWorker = (url: string, isLong = false): boolean => isLong && canStartWorker(url);

export const cores = availableParallelism;

let breathed = 0;

export function breathe(): Promise<void> | undefined {
  if (performance.now() - breathed < BREATH_MS) return undefined;
  return setImmediate().then(() => {
    breathed = performance.now();
  });
}

/** Node cannot send a Blob that stands for a file on disk. One that cannot be read goes as an empty file. */
async function withBlobsRead(value: unknown): Promise<unknown> {
  if (value instanceof Blob) return new Uint8Array(await value.arrayBuffer().catch(() => new ArrayBuffer(0)));
  if (Array.isArray(value)) return Promise.all(value.map(withBlobsRead));
  if (Object(value).constructor !== Object || value == null) return value;
  const read = async ([key, part]: [string, unknown]) => [key, await withBlobsRead(part)];
  return Object.fromEntries(await Promise.all(Object.entries(value).map(read)));
}

export function startThread(url: string, on: ThreadEvents): Thread {
  // The program's own switches, such as --input-type, are not for this script.
  const worker = new Worker(twinOf(url), { execArgv: [] });
  worker.on("message", on.message);
  worker.on("error", ({ message }: Error) => on.error(message));
  worker.on("messageerror", () => on.error("an answer cannot be read"));
  worker.on("exit", () => on.error("it has ended"));
  return {
    url: `${twinOf(url)}`,
    async post(message, transfer) {
      try {
        worker.postMessage(message, transfer as TransferListItem[]);
      } catch {
        worker.postMessage(await withBlobsRead(message), transfer as TransferListItem[]);
      }
    },
    // An idle thread does not keep the program from ending.
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    watch() {},
    stop: () => void worker.terminate(),
  };
}

export const parent = (): Port => parentPort as unknown as Port;

/** Node tells when a thread ends, so it needs none. */
export const holdLock = async (): Promise<string | undefined> => undefined;
