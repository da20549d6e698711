// Takes hold of an image on the caller's thread, so that what the caller does next cannot change it.
import { captureOnPlatform } from "#platform/capture";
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

function copyOf(bytes: Uint8Array | Uint8ClampedArray): Uint8Array<ArrayBuffer> {
  const copy = takeBytes(bytes.length);
  // A detached buffer has no bytes and cannot be copied.
  if (bytes.length) copy.set(bytes);
  movable(copy.buffer);
  return copy;
}

const isBytes = (data: unknown): data is Uint8Array | Uint8ClampedArray =>
  data instanceof Uint8Array || /^Uint8(Clamped)?Array$/.test(tagOf(data));

function capturePixels({ data, width, height }: RawImage): Captured {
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

function captureAnywhere(image: ImageInput): Captured | undefined {
  if (typeof image !== "object" || image === null) return undefined;
  if ("data" in image) return capturePixels(image);
  if (isBytes(image)) return { kind: "file", file: copyOf(image) };
  const tag = tagOf(image);
  if (tag === "Blob" || tag === "File") return { kind: "file", file: image as Blob };
  if (tag !== "ArrayBuffer" && tag !== "SharedArrayBuffer") return undefined;
  const buffer = image as ArrayBuffer;
  return { kind: "file", file: copyOf(buffer.byteLength ? new Uint8Array(buffer) : new Uint8Array()) };
}

/** Snapshots an image before returning. The caller's buffers are never detached or changed. */
export async function capture(image: ImageInput): Promise<Captured> {
  const captured = captureAnywhere(image) ?? captureOnPlatform(image);
  if (captured) return captured;
  const fix =
    tagOf(image) === "Promise"
      ? "Await it first."
      : "Pass a Blob, a file's bytes, an <img>, <video> or canvas, ImageData, or { data, width, height }.";
  throw new OwnfaceError("bad-image", `A value of type ${tagOf(image)} is not an image. ${fix}`);
}
