// Web workers: starting one, and the way back from inside it.
import { describeError, OwnfaceError } from "../../error.js";
import { tooOld } from "../../support.js";
import type { Port, Thread, ThreadEvents } from "../thread.js";

/** Whether work belongs in a worker unless the caller says otherwise: on a page's main thread. */
export const prefersWorker = (_url: string, _isLong = false): boolean =>
  typeof document !== "undefined" && typeof Worker !== "undefined";

export const canStartWorker = (_url: string): boolean => typeof Worker !== "undefined";

export const cores = (): number => navigator.hardwareConcurrency || 2;

/** Work in place is the caller's choice, or is in their own worker, and is not interrupted. */
export const breathe = (): Promise<void> | undefined => undefined;

/** A worker's script must be of the page's origin, but may import from a CDN. */
export function startThread(url: string, on: ThreadEvents): Thread {
  const isForeign = new URL(url).origin !== location.origin;
  const script = isForeign
    ? URL.createObjectURL(new Blob([`import ${JSON.stringify(url)}`], { type: "text/javascript" }))
    : url;
  let takesModules = false;
  const options = {
    name: "ownface",
    // A browser without module workers never asks.
    get type() {
      takesModules = true;
      return "module" as const;
    },
  };
  try {
    const worker = new Worker(script, options);
    if (!takesModules) {
      worker.terminate();
      throw tooOld("This browser has no module workers");
    }
    worker.onmessage = ({ data }) => on.message(data);
    worker.onerror = ({ message }) => on.error(message || "the worker's script is missing or was refused");
    worker.onmessageerror = () => on.error("an answer cannot be read");
    return {
      url,
      post: (message, transfer) => worker.postMessage(message, transfer),
      setBusy() {},
      // No event tells of a worker that the browser ends, but its lock is then released.
      watch: (lock) => void navigator.locks.request(lock, () => on.error("it has ended")).catch(() => {}),
      stop() {
        worker.terminate();
        if (isForeign) URL.revokeObjectURL(script);
      },
    };
  } catch (cause) {
    if (cause instanceof OwnfaceError) throw cause;
    const message = `This page may not start a worker (${describeError(cause)}). Pass { worker: false }.`;
    throw new OwnfaceError("unsupported", message, { cause });
  }
}

export const parent = (): Port => globalThis as unknown as Port;

/** Takes a Web Lock for as long as this worker lives, and gives its name. */
export const holdLock = (): Promise<string | undefined> =>
  new Promise<string>((resolve, reject) => {
    const lock = `ownface worker ${crypto.randomUUID()}`;
    navigator.locks.request(lock, () => new Promise(() => resolve(lock))).catch(reject);
    // A page that is not a secure context, or that may store nothing, has no locks.
  }).catch(() => undefined);
