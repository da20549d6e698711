// Starts a worker, carries requests to it, and notices when it is gone.
import { version } from "../../../package.json";
import { ASSETS_FIX, failure, otherRelease } from "../assets.js";
import { describeError, OwnfaceError } from "../error.js";
import type { OnProgress } from "../progress.js";
import type { Greeting, Reply } from "./serve.js";
import { movablesIn } from "./transfer.js";
import type { Transport } from "./transport.js";

/** Enough to download the script over the slowest network. */
const START_SECONDS = 60;
const POLICY_FIX = "If a Content-Security-Policy forbids the worker, allow it in worker-src or pass { worker: false }.";

/** A worker's script must be of the page's origin, but may import from a CDN. */
function spawn(url: string): { worker: Worker; stop(): void } {
  const isForeign = new URL(url).origin !== location.origin;
  const script = isForeign
    ? URL.createObjectURL(new Blob([`import ${JSON.stringify(url)}`], { type: "text/javascript" }))
    : url;
  try {
    const worker = new Worker(script, { type: "module", name: "ownface" });
    const stop = () => {
      worker.terminate();
      if (isForeign) URL.revokeObjectURL(script);
    };
    return { worker, stop };
  } catch (cause) {
    const message = `This page may not start a worker (${describeError(cause)}). Pass { worker: false }.`;
    throw new OwnfaceError("unsupported", message, { cause });
  }
}

/** Runs the engine in a worker made from the script at `url`, and calls `died` if that fails or ends. */
export function inWorker(url: string, report: OnProgress, died: (error: OwnfaceError) => void): Transport {
  const { worker, stop } = spawn(url);
  const cannotStart = (reason: string) => died(failure(url, reason, `${ASSETS_FIX} ${POLICY_FIX}`));
  const crash = (reason: string) =>
    died(new OwnfaceError("crashed", `ownface's worker ${reason}. Nothing stored is lost: create or load it again.`));
  const timer = setTimeout(cannotStart, 1000 * START_SECONDS, `the worker did not start in ${START_SECONDS} s`);

  worker.onerror = ({ message }) => cannotStart(message || "the worker's script is missing or was refused");
  worker.onmessageerror = () => crash("sent an answer that cannot be read");
  const started = new Promise<void>((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<Greeting>) => {
      clearTimeout(timer);
      if (data.version !== version) return died(failure(url, otherRelease(data.version), ASSETS_FIX));
      worker.onerror = ({ message }) => crash(`failed (${message})`);
      // No event tells of a worker that the browser ends, but its lock is then released.
      if (data.lock) navigator.locks.request(data.lock, () => crash("has ended")).catch(() => {});
      resolve();
    };
  });

  return {
    async send(request) {
      await started;
      return new Promise((resolve, reject) => {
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
      });
    },
    close() {
      clearTimeout(timer);
      stop();
    },
  };
}
