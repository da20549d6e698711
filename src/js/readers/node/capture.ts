import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { describeError, OwnfaceError } from "../../error.js";
import { type Captured, capturePixels, type ImageInput } from "../../pixels/captured.js";

function pathOf(location: string): string {
  if (/^(https?|data|blob):/i.test(location)) {
    throw new OwnfaceError("bad-image", "The image is a URL, and ownface downloads none. Fetch it and pass its bytes.");
  }
  try {
    return /^file:/i.test(location) ? fileURLToPath(location) : resolve(location);
  } catch (cause) {
    throw new OwnfaceError("bad-image", `${location} names no file (${describeError(cause)}). Pass a path.`, { cause });
  }
}

/** Paths, and the canvases of packages such as `canvas`. */
export function captureOnPlatform(image: ImageInput): Captured | undefined {
  if (typeof image === "string" || image instanceof URL) {
    return { kind: "path", path: pathOf(String(image)) };
  }
  const canvas = image as HTMLCanvasElement | null;
  const pixels = canvas?.getContext?.("2d")?.getImageData(0, 0, canvas.width, canvas.height);
  return pixels && capturePixels(pixels);
}
