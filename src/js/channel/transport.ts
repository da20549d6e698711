import { ASSETS_FIX } from "../assets.js";
import { describeError, OwnfaceError } from "../error.js";
import type { OnProgress } from "../progress.js";
import { dispatch, type EngineClass, type Reply, type Request } from "./serve.js";
import { movablesIn } from "./transfer.js";

/** Carries one request at a time to an engine. */
export interface Transport {
  send(request: Request): unknown;
  close(): void;
}

/** Runs the engine on this thread. */
export function inPlace(Engine: EngineClass<object>, report: OnProgress): Transport {
  const engine = new Engine(report);
  return { send: (request) => dispatch(engine, request), close: () => dispatch(engine, { method: "close", args: [] }) };
}

/** Runs the engine in a worker made from the script at `url`, and calls `died` if that fails. */
export function inWorker(url: string, report: OnProgress, died: (error: OwnfaceError) => void): Transport {
  // A worker's script must be of the page's origin, but may import from a CDN.
  const isForeign = new URL(url).origin !== location.origin;
  const script = isForeign
    ? URL.createObjectURL(new Blob([`import ${JSON.stringify(url)}`], { type: "text/javascript" }))
    : url;
  const worker = new Worker(script, { type: "module", name: "ownface" });
  worker.onerror = (event) =>
    died(
      event.message
        ? new OwnfaceError("crashed", `ownface's worker failed (${event.message}). Create or load it again.`)
        : new OwnfaceError("bad-model", `Cannot start the worker at ${url}. ${ASSETS_FIX}`),
    );
  return {
    send: (request) =>
      new Promise((resolve, reject) => {
        worker.onmessage = ({ data }: MessageEvent<Reply>) => {
          if ("progress" in data) report(data.progress);
          else if ("error" in data) reject(data.error);
          else resolve(data.result);
        };
        try {
          worker.postMessage(request, [...movablesIn(request)]);
        } catch (error) {
          reject(new OwnfaceError("bad-option", `Options must be plain data: ${describeError(error)}`));
        }
      }),
    close() {
      worker.terminate();
      if (isForeign) URL.revokeObjectURL(script);
    },
  };
}
