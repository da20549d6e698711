// A page decodes with the browser's own codecs, after the same checks as in Node.
import { OwnfaceError } from "../../error.js";
import type { Captured } from "../../pixels/captured.js";
import { bytesOf } from "../../pixels/file.js";
import { shrinkInBands } from "../../pixels/shrink.js";
import { takeBytes } from "../../pixels/spare.js";
import type { InputBindings, Pixels, Turn } from "../../pixels/types.js";
import { AS_STORED } from "./capture.js";

let context: OffscreenCanvasRenderingContext2D | undefined;

/** The arguments of a canvas's `setTransform`. */
type Placement = [number, number, number, number, number, number];

const WEBP_FLAGS = 20;
const WEBP_HAS_EXIF = 0x08;
const UPRIGHT: Turn = { reverseX: false, reverseY: false, swap: false };

function placement({ reverseX, reverseY, swap }: Turn, columns: number, rows: number): Placement {
  const [across, left] = reverseX ? [-1, columns] : [1, 0];
  const [down, top] = reverseY ? [-1, rows] : [1, 0];
  return swap ? [0, across, down, 0, top, left] : [across, 0, 0, down, left, top];
}

/** Draws over black, so that transparency comes out as it does in Node. */
function readRows(
  picture: CanvasImageSource,
  [a, b, c, d, x, y]: Placement,
  width: number,
  top: number,
  rows: number,
): Uint8Array {
  context ??=
    new OffscreenCanvas(width, rows).getContext("2d", { alpha: false, willReadFrequently: true }) ?? undefined;
  if (!context) throw new OwnfaceError("unsupported", "This browser gives no canvas. Pass { data, width, height }.");
  const { canvas } = context;
  if (canvas.width !== width || canvas.height !== rows) Object.assign(canvas, { width, height: rows });
  context.setTransform(a, b, c, d, x, y - top);
  context.drawImage(picture, 0, 0);
  context.resetTransform();
  const { data } = context.getImageData(0, 0, width, rows);
  context.clearRect(0, 0, width, rows);
  return new Uint8Array(data.buffer);
}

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

async function readPicture(
  picture: ImageBitmap | VideoFrame,
  wasm: InputBindings,
  maxSide: number,
  turn = UPRIGHT,
): Promise<Pixels> {
  const isFrame = "displayWidth" in picture;
  const [columns, rows] = isFrame ? [picture.displayWidth, picture.displayHeight] : [picture.width, picture.height];
  const [width, height] = turn.swap ? [rows, columns] : [columns, rows];
  try {
    // Drawing at exactly half the size averages each square of four pixels, and leaves a quarter to read back.
    const first = Math.min(wasm.shrinkFactor(width, height, maxSide), 2);
    const copied = isFrame && first === 1 && (await copyFrame(picture));
    if (copied) return copied;
    const placed = placement(turn, columns, rows).map((value) => value / first) as Placement;
    const [across, down] = [Math.floor(width / first), Math.floor(height / first)];
    const read = (top: number, count: number) => readRows(picture, placed, across, top, count);
    const pixels = shrinkInBands(wasm, across, down, maxSide, read);
    return { ...pixels, scale: first * pixels.scale };
  } finally {
    picture.close();
  }
}

/** Upright pixels from a file, a bitmap or a frame. */
export async function decode(
  captured: Exclude<Captured, { kind: "pixels" }>,
  wasm: InputBindings,
  maxSide: number,
  _assets: string | undefined,
): Promise<Pixels> {
  if (captured.kind === "path") throw new OwnfaceError("unsupported", "Paths need Node.");
  if (captured.kind === "picture")
    return { ...(await readPicture(captured.picture, wasm, maxSide)), live: captured.live };
  const bytes = await bytesOf(captured.file, wasm);
  const format = wasm.inspectFile(bytes);
  if (format === "PNM") return wasm.decodePnm(bytes, maxSide);
  // Only some browsers turn a WebP as its EXIF says. Clearing the flag for it leaves the turn to this code in all.
  const turn = (format === "WebP" && wasm.turnOfWebP(bytes)) || undefined;
  if (turn) bytes[WEBP_FLAGS] = (bytes[WEBP_FLAGS] ?? 0) & ~WEBP_HAS_EXIF;
  const bitmap = await createImageBitmap(new Blob([bytes]), AS_STORED).catch((cause) => {
    const message = `This browser cannot decode the ${format} file. If it is not damaged, convert it to JPEG or PNG.`;
    throw new OwnfaceError("bad-image", message, { cause });
  });
  return readPicture(bitmap, wasm, maxSide, turn);
}
