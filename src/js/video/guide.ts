// The caller's side of a guided enrolment: passes frames to the engine and prompts to the user.
import type { Channel } from "../channel/channel.js";
import { cancelled, OwnfaceError } from "../error.js";
import type { Wasm } from "../generated/faces.js";
import { type Captured, capture } from "../input/index.js";
import { expect, expectFunctions, splitOptions } from "../run-options.js";
import { checkSource, clockOf, type FrameSource, framesOf } from "./frames.js";
import { GUIDANCE } from "./guidance.js";

export interface GuidePrompt {
  /** A stable name for what the user should do. Left and right are the user's own. */
  ask: Wasm.Request;
  /** The same in English. */
  text: string;
  /** The samples taken so far, and in all. */
  done: number;
  total: number;
}

export interface GuideOptions {
  /** Called whenever the prompt changes. */
  onPrompt?: (prompt: GuidePrompt) => void;
  /** Gets the box of the face in each frame, or `null` if there is not one whole face. */
  onFrame?: (box: Wasm.BoundingBox | null) => void;
  /** Cancels the call, which then rejects with the code `cancelled`. */
  signal?: AbortSignal;
}

/** What a guided enrolment needs of the engine. */
export interface GuideEngine<Sample> {
  beginGuide(): number;
  continueGuide(id: number, image: Captured, time: number): Promise<Wasm.GuideStatus>;
  endGuide(id: number): Sample[];
  close(): void;
}

const PROMPTS: Record<Wasm.Request, string> = {
  ...GUIDANCE,
  "face-camera": "Look at the camera",
  "slightly-left": "Turn a little to your left",
  "slightly-right": "Turn a little to your right",
  "chin-up": "Lift your chin a little",
  smile: "Look at the camera and smile",
};

export async function guide<Sample>(
  channel: Pick<Channel<GuideEngine<Sample>>, "call">,
  source: FrameSource,
  options: GuideOptions,
): Promise<Sample[]> {
  const [{ signal }, { onPrompt, onFrame, ...rest }] = splitOptions(options);
  expectFunctions({ onPrompt, onFrame });
  const [unknown] = Object.keys(rest);
  expect(unknown === undefined, "An option", unknown, "`onPrompt`, `onFrame` or `signal`");
  checkSource(source, "guide");

  const [id, timeOf] = [await channel.call("beginGuide", []), clockOf(source)];
  let prompt: GuidePrompt | undefined;
  let [isComplete, samples]: [boolean, Sample[]] = [false, []];
  try {
    for await (const frame of framesOf(source, signal ?? new AbortController().signal)) {
      const time = timeOf(frame);
      const args = capture(frame).then((image) => [id, image, time] as const);
      const { ask, done, total, box } = await channel.call("continueGuide", args);
      isComplete = ask === null;
      if (ask === null || signal?.aborted) break;
      onFrame?.(box);
      if (ask === prompt?.ask && done === prompt.done) continue;
      prompt = { ask, text: PROMPTS[ask], done, total };
      onPrompt?.({ ...prompt });
    }
  } finally {
    samples = (await channel.call("endGuide", [id])) as Sample[];
  }
  if (signal?.aborted) throw cancelled(signal.reason);
  if (isComplete) return samples;
  const last = prompt ? ` The last prompt was "${prompt.text}".` : "";
  throw new OwnfaceError("no-face", `The frames ended before every sample was taken.${last} Pass more of them.`);
}
