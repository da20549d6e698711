// Shows who is in front of the camera.
import { recognizer } from "../people/roster.js";
import { falseMatchRate } from "../people/settings.js";
import { listFaces, outline } from "./results.js";
import { showTiming, video } from "./stage.js";

/** The smallest face that is looked for, as a share of the longer side. */
const MIN_FACE = 0.15;
/** Boxes follow every frame. Numbers change more slowly, so that they can be read. */
const LIST_MS = 250;
const TIMING_MS = 1000;

/** @param {AbortSignal} signal */
export async function watch(signal) {
  let listed = Number.NEGATIVE_INFINITY;
  let period = { start: performance.now(), frames: 0, busy: 0 };
  /** @type {NonNullable<import("ownface").WatchOptions["onFrame"]>} */
  const onFrame = (tracks, milliseconds) => {
    const now = performance.now();
    outline(tracks);
    if (now - listed >= LIST_MS) {
      listFaces(tracks, MIN_FACE);
      listed = now;
    }
    period.frames += 1;
    period.busy += milliseconds;
    if (now - period.start >= TIMING_MS) {
      const rate = (1000 * period.frames) / (now - period.start);
      showTiming(`${(period.busy / period.frames).toFixed(1)} ms a frame · ${rate.toFixed(0)} frames a second`);
      period = { start: now, frames: 0, busy: 0 };
    }
  };
  const faces = await recognizer();
  await (await faces.watch(video, { onFrame, signal, minFace: MIN_FACE, falseMatchRate: falseMatchRate() })).done;
}
