// Where an attempt's frames come from.

import type { ImageInput } from "../input/index.js";
import { tagOf } from "../pixels/captured.js";
import { expect } from "../run-options.js";

/** A playing video, or frames of the caller's own, as in Node or a worker. */
export type FrameSource = HTMLVideoElement | Iterable<ImageInput> | AsyncIterable<ImageInput>;

/** A hidden or paused video announces no frames, so it is looked at this often anyway. */
const POLL_MS = 50;

async function* framesOfVideo(video: HTMLVideoElement, stopped: AbortSignal): AsyncGenerator<ImageInput> {
  while (!stopped.aborted) {
    await new Promise<void>((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        video.cancelVideoFrameCallback?.(request);
        resolve();
      };
      const [timer, request] = [setTimeout(wake, POLL_MS), video.requestVideoFrameCallback?.(wake)];
    });
    if (video.readyState >= video.HAVE_CURRENT_DATA && video.videoWidth > 0) yield video;
  }
}

export function checkSource(source: FrameSource): void {
  const isList =
    typeof source === "object" && [Symbol.iterator, Symbol.asyncIterator].some((key) => key in Object(source));
  const isSource = tagOf(source) === "HTMLVideoElement" || (isList && !ArrayBuffer.isView(source));
  expect(
    isSource,
    "What `unlock` watches",
    source,
    "a <video> or an iterable of frames, since one picture shows no life",
  );
}

/** The frames, one at a time and each only when asked for, until they end or `stopped` fires. */
export async function* framesOf(source: FrameSource, stopped: AbortSignal): AsyncGenerator<ImageInput> {
  const frames = (async function* () {
    yield* "videoWidth" in source ? framesOfVideo(source, stopped) : source;
  })();
  const end = new Promise<undefined>((resolve) => stopped.addEventListener("abort", () => resolve(undefined)));
  try {
    while (!stopped.aborted) {
      const next = await Promise.race([frames.next(), end]);
      if (!next || next.done) return;
      yield next.value;
    }
  } finally {
    // Not awaited: a source that has stalled would never answer.
    frames.return().catch(() => {});
  }
}
