// Bounds the memory of the images that wait for their turn. Each call copies its image at once.
import { OwnfaceError } from "../error.js";
import { tagOf } from "../pixels/captured.js";

const MAX_PIXEL_BYTES = 2 ** 28;
/** A file's bytes count for less, since many files are often read at once and the caller holds as much again. */
const FILE_DISCOUNT = 4;
/** Answers about a playing video go stale, so few of its frames may wait. */
const MAX_VIDEO_FRAMES = 16;

/** What holding an image counts for. A path or a Blob is not read until its turn. */
function weightOf(image: unknown): number {
  try {
    const { data, byteLength, naturalWidth, naturalHeight, displayWidth, displayHeight, width, height } = Object(image);
    if (tagOf(image) === "HTMLVideoElement") return MAX_PIXEL_BYTES / MAX_VIDEO_FRAMES;
    const pixels = (naturalWidth ?? displayWidth ?? width) * (naturalHeight ?? displayHeight ?? height);
    const bytes = data?.byteLength ?? (byteLength / FILE_DISCOUNT || 4 * pixels);
    return bytes > 0 ? Math.ceil(Math.min(bytes, MAX_PIXEL_BYTES)) : 0;
  } catch {
    // Capturing it says what is wrong.
    return 0;
  }
}

export class Backlog {
  #weight = 0;

  /** Makes the call, unless it holds an image and too many wait already. */
  admit<Result>(images: readonly unknown[], call: () => Promise<Result>): Promise<Result> {
    const weight = images.reduce((sum: number, image) => sum + weightOf(image), 0);
    return weight ? this.#hold(weight, call) : call();
  }

  async #hold<Result>(weight: number, call: () => Promise<Result>): Promise<Result> {
    if (this.#weight >= MAX_PIXEL_BYTES) {
      const limits = `${MAX_PIXEL_BYTES / 2 ** 20} MB of pixels, or ${MAX_VIDEO_FRAMES} frames of a video`;
      const fix = "Await each call before the next, pass paths or Blobs, or for a video use `watch`.";
      throw new OwnfaceError("busy", `Too many images wait for their turn: the limit is ${limits}. ${fix}`);
    }
    this.#weight += weight;
    try {
      return await call();
    } finally {
      this.#weight -= weight;
    }
  }
}
