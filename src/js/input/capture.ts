// Takes hold of an image on the caller's thread, so that what the caller does next cannot change it.
import { captureOnPlatform } from "#readers/capture";
import { OwnfaceError } from "../error.js";
import { type Captured, capturePixels, copyOf, type ImageInput, isBytes, tagOf } from "../pixels/captured.js";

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
