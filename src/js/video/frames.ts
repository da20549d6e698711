// Where the frames of a watch, a guided enrolment or an unlock attempt come from.

import type { ImageInput } from "../input/index.js";
import { tagOf } from "../pixels/captured.js";
import { expect, isSequence } from "../run-options.js";

/** A playing video, or frames of the caller's own, as in Node or a worker. */
export type FrameSource = HTMLVideoElement | Iterable<ImageInput> | AsyncIterable<ImageInput>;

/** One frame at 30 a second. */
const FRAME_MS = 1000 / 30;
/** A paused or still video announces no frames, so it is looked at this often anyway. */
const REPEAT_MS = 150;
/** After this long with no announcement, as from a video that is not displayed, its clock is read in their place. */
const SILENT_MS = 500;
/** What a video shows between two cameras, or after its end. */
const NO_PICTURE = { data: new Uint8Array(1), width: 1, height: 1 };

/** Always the newest frame: those that come while the caller works are skipped. None comes in a hidden tab. */
async function* framesOfVideo(video: HTMLVideoElement, stopped: AbortSignal): AsyncGenerator<ImageInput> {
  let [announced, taken, position] = [Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY, video.currentTime];
  let [isNew, wake] = [false, () => {}];
  const listen = () => video.requestVideoFrameCallback?.(announce);
  let request = listen();
  function announce() {
    [announced, isNew, request] = [performance.now(), true, listen()];
    wake();
  }
  try {
    while (!stopped.aborted) {
      const now = performance.now();
      const hasMoved = isNew || (now - announced > SILENT_MS && video.currentTime !== position);
      const isDue = (hasMoved && (isNew || now - taken > FRAME_MS - 4)) || now - taken > REPEAT_MS;
      if (isDue && !video.ownerDocument.hidden) {
        [isNew, taken, position] = [false, now, video.currentTime];
        yield video.readyState >= video.HAVE_CURRENT_DATA && video.videoWidth > 0 && !video.ended ? video : NO_PICTURE;
      }
      // Even a frame that is due waits for a new task, so that work on this thread leaves the page its turn.
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, isNew && !video.ownerDocument.hidden ? 0 : FRAME_MS / 2);
        wake = () => resolve(clearTimeout(timer));
      });
    }
  } finally {
    video.cancelVideoFrameCallback?.(request);
  }
}

export function checkSource(source: FrameSource, call: string): void {
  const isSource = tagOf(source) === "HTMLVideoElement" || isSequence(source);
  expect(isSource, `What \`${call}\` looks at`, source, "a <video> or an iterable of frames");
}

/** The frames, one at a time and each only when asked for, until they end or `stopped` fires. */
export async function* framesOf(source: FrameSource, stopped: AbortSignal): AsyncGenerator<ImageInput> {
  const frames = (async function* () {
    yield* "videoWidth" in source ? framesOfVideo(source, stopped) : source;
  })();
  // Not a race with one lasting promise, which would hold on to every frame.
  let end = () => {};
  const stop = () => end();
  stopped.addEventListener("abort", stop);
  try {
    while (!stopped.aborted) {
      const next = await new Promise<IteratorResult<ImageInput> | undefined>((resolve, reject) => {
        end = () => resolve(undefined);
        frames.next().then(resolve, reject);
      });
      if (!next || next.done) return;
      yield next.value;
    }
  } finally {
    stopped.removeEventListener("abort", stop);
    // Not awaited: a source that has stalled would never answer.
    frames.return().catch(() => {});
  }
}

/** Gives each frame of a source its time in milliseconds. A recording runs at 30 frames a second, however fast it is read. */
export function clockOf(source: FrameSource): (frame: ImageInput) => number {
  if ("videoWidth" in source) return () => performance.now();
  let [time, last] = [0, performance.now()];
  return (frame) => {
    const now = performance.now();
    time += Symbol.asyncIterator in source ? Math.max(now - last, FRAME_MS) : FRAME_MS;
    last = now;
    return tagOf(frame) === "VideoFrame" ? (frame as VideoFrame).timestamp / 1000 : time;
  };
}
