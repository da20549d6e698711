// Files, bitmaps and video frames, in a browser.
import { OwnfaceError } from "../../error.js";
import type { Captured } from "../../pixels/captured.js";
import { decodeFile, type Undecoded, unread } from "../../pixels/file.js";
import { shrinkInBands } from "../../pixels/shrink.js";
import { takeBytes } from "../../pixels/spare.js";
import type { Pixels, Reading } from "../../pixels/types.js";
import { readRows } from "./canvas.js";
import { AS_STORED } from "./capture.js";

const PACKAGES = { AVIF: "@jsquash/avif", HEIC: "heic-decode", "JPEG XL": "@jsquash/jxl" };

/** A camera's frame without a canvas, which takes several times as long. Gives nothing for other frames. */
async function copyFrame(frame: VideoFrame & { rotation?: number; flip?: boolean }): Promise<Pixels | undefined> {
  const { displayWidth: width, displayHeight: height, visibleRect } = frame;
  const isAsShown =
    frame.rotation === 0 && !frame.flip && visibleRect?.width === width && visibleRect.height === height;
  if (!isAsShown || !/^(I420|NV12|RGBX)$/.test(frame.format ?? "")) return undefined;
  try {
    // A browser that cannot convert ignores the format, and gives the frame's own size.
    if (frame.allocationSize({ format: "RGBX" }) !== 4 * width * height) return undefined;
    const data = takeBytes(4 * width * height);
    await frame.copyTo(data, { format: "RGBX" });
    return { data, width, height, scale: 1 };
  } catch {
    return undefined;
  }
}

async function readPicture(picture: ImageBitmap | VideoFrame, { wasm, maxSide }: Reading): Promise<Pixels> {
  const isFrame = "displayWidth" in picture;
  const [width, height] = isFrame ? [picture.displayWidth, picture.displayHeight] : [picture.width, picture.height];
  try {
    // Drawing at exactly half the size averages each square of four pixels, and leaves a quarter to read back.
    const first = Math.min(wasm.shrinkFactor(width, height, maxSide), 2);
    const copied = isFrame && first === 1 && (await copyFrame(picture));
    if (copied) return copied;
    const read = (top: number, rows: number) => readRows(picture, [width / first, height / first], top, rows);
    const pixels = shrinkInBands(wasm, Math.floor(width / first), Math.floor(height / first), maxSide, read);
    return { ...pixels, scale: first * pixels.scale };
  } finally {
    picture.close();
  }
}

const decodeInBrowser = ({ format, bytes }: Undecoded) =>
  createImageBitmap(new Blob([bytes]), AS_STORED).catch((cause) => {
    const fix = `If it is not damaged, convert it to JPEG, or pass the pixels that the package ${PACKAGES[format]} gives.`;
    throw new OwnfaceError("bad-image", `This browser cannot decode the ${format} file. ${fix}`, { cause });
  });

/** Upright pixels from a file, a bitmap or a frame. */
export async function decode(captured: Exclude<Captured, { kind: "pixels" }>, reading: Reading): Promise<Pixels> {
  if (captured.kind === "path") throw new OwnfaceError("unsupported", "Paths need Node.");
  if (captured.kind === "picture") return { ...(await readPicture(captured.picture, reading)), live: captured.live };
  const result = await decodeFile(unread(captured.file), reading.maxSide, reading.codecs);
  return "format" in result ? readPicture(await decodeInBrowser(result), reading) : result;
}
