import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { OwnfaceError } from "../../error.js";
import { type Captured, capture, type ImageInput } from "../../input/capture.js";

/** Paths, and the canvases of packages such as `canvas`. */
export function captureOnPlatform(image: ImageInput): Captured | Promise<Captured> | undefined {
  if (typeof image === "string" || image instanceof URL) {
    const location = String(image);
    if (/^(https?|data|blob):/i.test(location)) {
      throw new OwnfaceError(
        "bad-image",
        "The image is a URL, and ownface downloads none. Fetch it and pass its bytes.",
      );
    }
    return { kind: "path", path: /^file:/i.test(location) ? fileURLToPath(location) : resolve(location) };
  }
  const canvas = image as HTMLCanvasElement | null;
  const pixels = canvas?.getContext?.("2d")?.getImageData(0, 0, canvas.width, canvas.height);
  return pixels && capture(pixels);
}
