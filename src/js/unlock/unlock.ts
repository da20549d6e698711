// The caller's side of unlocking: passes frames to the engine and prompts to the user.
import type { Channel } from "../channel/channel.js";
import { cancelled } from "../error.js";
import type { Wasm } from "../generated/faces.js";
import { type Captured, capture } from "../input/index.js";
import { expectFunctions, splitOptions } from "../run-options.js";
import { checkSource, type FrameSource, framesOf } from "../video/frames.js";
import { GUIDANCE } from "../video/guidance.js";
import type { Lockout } from "./lockout.js";

export type Challenge = Wasm.Challenge;

export interface UnlockPrompt {
  /** A stable name for what the user should do. Left and right are the user's own. */
  ask: Wasm.Ask;
  /** The same in English. */
  text: string;
  /** The challenges met so far, and in all. */
  done: number;
  total: number;
}

export interface UnlockOptions extends Wasm.UnlockOptions {
  /** Called whenever the prompt changes. */
  onPrompt?: (prompt: UnlockPrompt) => void;
  /** Cancels the attempt, which then rejects with the code `cancelled`. */
  signal?: AbortSignal;
}

export interface UnlockResult {
  unlocked: boolean;
  /** Why not, or `null`. */
  reason: Wasm.Failure | "locked-out" | null;
  /** The outcome in English. */
  message: string;
  /** The milliseconds until this name may try again; 0 if there is no wait. */
  retryAfter: number;
}

/** What an attempt needs of the engine. */
export interface UnlockEngine {
  beginUnlock(name: string, options: Wasm.UnlockOptions, seed: number): Promise<{ id: number; timeout: number }>;
  continueUnlock(id: number, image: Captured, time: number): Promise<{ status: Wasm.Status; hasCompared: boolean }>;
  endUnlock(id: number): Wasm.Status;
  close(): void;
}

const PROMPTS: Record<Wasm.Ask, string> = {
  ...GUIDANCE,
  "turn-left": "Slowly turn your head to your left",
  "turn-right": "Slowly turn your head to your right",
  blink: "Close your eyes for a moment",
  "open-mouth": "Open your mouth wide",
};

const FAILURES: Record<NonNullable<UnlockResult["reason"]>, string> = {
  "no-face": "No face looked at the camera in time.",
  "no-match": "The face does not match.",
  "face-changed": "The face changed during the check.",
  timeout: "The challenges were not met in time.",
  "locked-out": "Too many attempts have failed.",
};

function failure(reason: keyof typeof FAILURES, retryAfter: number): UnlockResult {
  const wait = retryAfter > 0 ? ` Try again in ${Math.ceil(retryAfter / 1000)} s.` : "";
  return { unlocked: false, reason, message: FAILURES[reason] + wait, retryAfter };
}

export async function unlock(
  channel: Pick<Channel<UnlockEngine>, "call">,
  lockout: Lockout,
  name: string,
  source: FrameSource,
  options: UnlockOptions,
): Promise<UnlockResult> {
  const [{ signal }, { onPrompt, ...settings }] = splitOptions(options);
  expectFunctions({ onPrompt });
  checkSource(source, "unlock");

  const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
  const { id, timeout } = await channel.call("beginUnlock", [name, settings, seed]);
  const [start, stopping] = [performance.now(), new AbortController()];
  const stop = () => stopping.abort();
  const timer = setTimeout(stop, timeout);
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();

  let [hasCompared, shown] = [false, ""];
  let undoCount: (() => void) | undefined;
  let verdict: Wasm.Status;
  try {
    const wait = lockout.wait(name);
    if (wait > 0) return failure("locked-out", wait);
    undoCount = lockout.count(name);
    for await (const frame of framesOf(source, stopping.signal)) {
      const args = capture(frame).then((image) => [id, image, performance.now() - start] as const);
      const step = await channel.call("continueUnlock", args);
      hasCompared = step.hasCompared;
      if (step.status.state !== "asking") break;
      const { ask, done, total } = step.status;
      if (shown !== `${ask} ${done}`) onPrompt?.({ ask, text: PROMPTS[ask], done, total });
      shown = `${ask} ${done}`;
    }
    if (signal?.aborted) throw cancelled(signal.reason);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
    // An attempt that compared no face tried nothing.
    if (hasCompared) lockout.restartWait(name);
    else undoCount?.();
    verdict = await channel.call("endUnlock", [id]);
  }
  if (verdict.state === "failed") return failure(verdict.reason, lockout.wait(name));
  lockout.clear(name);
  return { unlocked: verdict.state === "unlocked", reason: null, message: "Unlocked.", retryAfter: 0 };
}
