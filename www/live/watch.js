// Names the faces in front of the camera, frame by frame.
import { recognizer } from "../people/roster.js";
import { falseMatchRate } from "../people/settings.js";
import { frames } from "./camera.js";
import { listFaces, outline } from "./results.js";
import { showTiming } from "./stage.js";

/** Boxes follow every frame. Numbers change more slowly, so that they can be read. */
const LIST_MS = 250;
const TIMING_MS = 1000;

/** @param {AbortSignal} signal */
export async function watch(signal) {
  let listed = Number.NEGATIVE_INFINITY;
  let period = { start: performance.now(), frames: 0, busy: 0 };
  for await (const video of frames(signal)) {
    const faces = await recognizer();
    signal.throwIfAborted();
    const start = performance.now();
    const found = await faces.identify(video, { falseMatchRate: falseMatchRate() });
    const now = performance.now();
    signal.throwIfAborted();

    outline(found);
    if (now - listed >= LIST_MS) {
      listFaces(found);
      listed = now;
    }
    period.frames += 1;
    period.busy += now - start;
    if (now - period.start >= TIMING_MS) {
      const rate = (1000 * period.frames) / (now - period.start);
      showTiming(`${(period.busy / period.frames).toFixed(1)} ms a frame · ${rate.toFixed(0)} frames a second`);
      period = { start: now, frames: 0, busy: 0 };
    }
  }
}
