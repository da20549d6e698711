// The forms in which an image is given and held, and the copying of its bytes.
import { movable } from "../channel/transfer.js";
import { OwnfaceError } from "../error.js";
import { takeBytes } from "./spare.js";

/** Rows of 8-bit pixels with 1 (grey), 3 (RGB) or 4 channels. The fourth channel is ignored. */
export interface RawImage {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

/** Anything that holds an image. A path (a string or a `file:` URL) works in Node only. */
export type ImageInput =
  | RawImage
  | Blob
  | Uint8Array
  | ArrayBuffer
  | HTMLImageElement
  | HTMLVideoElement
  | HTMLCanvasElement
  | OffscreenCanvas
  | ImageBitmap
  | VideoFrame
  | string
  | URL;

/** Marks a frame of a video. */
export interface Live {
  /** The same for all frames of one `<video>`. It is 0 for every `VideoFrame`, whose source is unknown. */
  source: number;
  /** The frame's place in its video, in milliseconds. */
  time: number;
}

/** An image that can be sent to a worker. */
export type Captured =
  | { kind: "pixels"; data: Uint8Array; width: number; height: number }
  | { kind: "file"; file: Blob | Uint8Array<ArrayBuffer> }
  | { kind: "path"; path: string }
  | { kind: "picture"; picture: ImageBitmap | VideoFrame; live?: Live };

/** Works across frames and realms, unlike `instanceof`. */
export const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

export function copyOf(bytes: Uint8Array | Uint8ClampedArray): Uint8Array<ArrayBuffer> {
  const copy = takeBytes(bytes.length);
  // A detached buffer has no bytes and cannot be copied.
  if (bytes.length) copy.set(bytes);
  movable(copy.buffer);
  return copy;
}

export const isBytes = (data: unknown): data is Uint8Array | Uint8ClampedArray =>
  data instanceof Uint8Array || /^Uint8(Clamped)?Array$/.test(tagOf(data));

export function capturePixels({ data, width, height }: RawImage): Captured {
  if (!isBytes(data)) {
    throw new OwnfaceError(
      "bad-image",
      `The image's data is of type ${tagOf(data)}. Pass a Uint8Array or Uint8ClampedArray of values from 0 to 255.`,
    );
  }
  if (!(Number.isInteger(width) && Number.isInteger(height) && width >= 0 && height >= 0)) {
    throw new OwnfaceError(
      "bad-image",
      `The image's size is ${String(width)}x${String(height)}. Pass its width and height as whole numbers of pixels.`,
    );
  }
  return { kind: "pixels", data: copyOf(data), width, height };
}
