// Node's worker threads: starting one, and the way back from inside it.
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { parentPort, type TransferListItem, Worker } from "node:worker_threads";
import type { Port, Thread, ThreadEvents } from "../thread.js";
import { findBundled } from "./files.js";

/** Work in place lets the event loop turn at least this often, between two images. */
const BREATH_MS = 10;

/** Each web worker has a twin for Node beside it. A bundler's hash in the name is left out. */
function twinOf(url: string): URL {
  const name = `${/(faces|classic|opencv)-worker[^/]*$/.exec(url)?.[1]}-thread.mjs`;
  return findBundled(name, () => new URL(name, url));
}

export const canStartWorker = (url: string): boolean => existsSync(twinOf(url));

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
