// Carries requests to a worker, and notices when it is gone.
import { startThread } from "#platform/threads";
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

/** Runs the engine in a worker made from the script at `url`, and calls `died` if that fails or ends. */
export function inWorker(url: string, report: OnProgress, died: (error: OwnfaceError) => void): Transport {
  let receive: (data: unknown) => void;
  let fail = (reason: string) => died(failure(thread.url, reason, `${ASSETS_FIX} ${POLICY_FIX}`));
  const thread = startThread(url, { message: (data) => receive(data), error: (reason) => fail(reason) });
  const timer = setTimeout(fail, 1000 * START_SECONDS, `the worker did not start in ${START_SECONDS} s`);

  const started = new Promise<void>((resolve) => {
    receive = (data) => {
      const greeting = data as Greeting;
      clearTimeout(timer);
      if (greeting.version !== version) return died(failure(thread.url, otherRelease(greeting.version), ASSETS_FIX));
      fail = (reason) => {
        const message = `ownface's worker failed (${reason}). Nothing stored is lost: create or load it again.`;
        died(new OwnfaceError("crashed", message));
      };
      if (greeting.lock) thread.watch(greeting.lock);
      thread.setBusy(false);
      resolve();
    };
  });

  return {
    async send(request) {
      await started;
      thread.setBusy(true);
      return new Promise((resolve, reject) => {
        receive = (data) => {
          const reply = data as Reply;
          if ("progress" in reply) report(reply.progress);
          else if ("error" in reply) reject(reply.error);
          else resolve(reply.result);
        };
        const post = async () => thread.post(request, [...movablesIn(request)]);
        post().catch((error) =>
          reject(new OwnfaceError("bad-option", `Options must be plain data: ${describeError(error)}`)),
        );
      }).finally(() => thread.setBusy(false));
    },
    close() {
      clearTimeout(timer);
      thread.stop();
    },
  };
}
