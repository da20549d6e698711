// Starts more engines with a recognizer's method and model, for work on every core.
import { canStartWorker, cores } from "#platform/threads";
import { Channel } from "../channel/channel.js";
import type { Helpers } from "../library/describe-all.js";
import { expect } from "../run-options.js";
import type { FacesEngine, Opening } from "./engine.js";
import type { Files } from "./files.js";

/** Each holds its own copy of the models and of one photo. */
const [USUAL_LIMIT, MAX_WORKERS] = [8, 256];

export const engineSource = (files: Files) => ({
  workerUrl: files["faces-worker.js"],
  load: async () => (await import("./engine.js")).FacesEngine,
});

export function checkWorkers(workers: number | undefined): void {
  const isCount = workers === undefined || (Number.isInteger(workers) && workers >= 1 && workers <= MAX_WORKERS);
  expect(isCount, "`workers`", workers, `a whole number from 1 to ${MAX_WORKERS}`);
}

/** `opening` has an empty gallery of the recognizer's. Under `worker: false`, one engine runs on this thread. */
export function helpersFor(opening: Opening, worker: boolean | undefined, workers?: number): Helpers<FacesEngine> {
  const source = engineSource(opening.files);
  const inWorkers = worker ?? canStartWorker(source.workerUrl);
  return {
    limit: inWorkers ? (workers ?? Math.min(cores(), USUAL_LIMIT)) : 1,
    start() {
      const channel = new Channel(source, inWorkers);
      channel.call("open", [opening]).catch((error) => channel.close(error));
      return channel;
    },
  };
}
