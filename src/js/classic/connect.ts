// Finds or starts the engine that a call of `ownface/classic` runs in.
import { prefersWorker } from "#platform/threads";
import { locate } from "../assets.js";
import { Channel } from "../channel/channel.js";
import { callEnded } from "../error.js";
import type { RunOptions } from "../run-options.js";
import type { ClassicEngine } from "./engine.js";

export type ClassicChannel = Channel<ClassicEngine>;

const FILES = {
  "classic.wasm": () => new URL("../assets/classic.wasm", import.meta.url),
  "classic-worker.js": () => new URL("../assets/classic-worker.js", import.meta.url),
  "codecs.wasm": () => new URL("../assets/codecs.wasm", import.meta.url),
};

const shared = new Map<string, ClassicChannel>();

/**
 * Models share one engine. A call that can be cancelled gets its own, since cancelling stops the
 * engine, and the caller closes that one when it is done.
 */
export function connect({ assets, worker: asked, signal }: RunOptions, isLong = false): ClassicChannel {
  const urls = locate(FILES, assets);
  const worker = asked ?? prefersWorker(urls["classic-worker.js"], isLong);
  const key = `${worker} ${urls["classic.wasm"]}`;
  const running = shared.get(key);
  if (running && !running.isClosed && !signal) return running;
  const load = async () => (await import("./engine.js")).ClassicEngine;
  const channel = new Channel({ workerUrl: urls["classic-worker.js"], load }, worker);
  channel.call("open", [urls["classic.wasm"], urls["codecs.wasm"]]).catch((error) => channel.close(error));
  if (!signal) shared.set(key, channel);
  return channel;
}

/** Runs a long call in an engine of its own, so that it holds up no model and its memory is given back. */
export const callApart = <T>(run: RunOptions, call: (channel: ClassicChannel) => Promise<T>): Promise<T> =>
  callOnce({ ...run, signal: run.signal ?? new AbortController().signal }, call, true);

/** Runs a call that leaves nothing in the engine, and closes the engine if it was that call's own. */
export async function callOnce<T>(
  run: RunOptions,
  call: (channel: ClassicChannel) => Promise<T>,
  isLong = false,
): Promise<T> {
  const channel = connect(run, isLong);
  try {
    return await channel.until(run.signal, () => call(channel));
  } finally {
    if (run.signal) channel.close(callEnded());
  }
}
