// Reads pixels through a canvas, and notices a browser that lies about them.
import { OwnfaceError } from "../../error.js";

/** Some browsers guard against tracking by changing levels this little, which does no harm. */
const HARMLESS = 4;
const PROBE_SIDE = 8;

let context: OffscreenCanvasRenderingContext2D | undefined;

/** Whether known pixels come back as they were put. */
function isHonest(context: OffscreenCanvasRenderingContext2D): boolean {
  const known = context.createImageData(PROBE_SIDE, PROBE_SIDE);
  known.data.set(known.data.map((_, place) => (place % 4 === 3 ? 255 : place)));
  context.putImageData(known, 0, 0);
  const { data } = context.getImageData(0, 0, PROBE_SIDE, PROBE_SIDE);
  return data.every((level, place) => Math.abs(level - (known.data[place] ?? 0)) <= HARMLESS);
}

function open(): OffscreenCanvasRenderingContext2D {
  const opened = new OffscreenCanvas(PROBE_SIDE, PROBE_SIDE).getContext("2d", { willReadFrequently: true });
  if (!opened) throw new OwnfaceError("unsupported", "This browser gives no canvas. Pass a file or raw pixels.");
  if (isHonest(opened)) return opened;
  throw new OwnfaceError(
    "unsupported",
    "This browser scrambles what a page reads from a canvas, as Firefox does under privacy.resistFingerprinting. " +
      "Allow this site to read canvas data, or use a photo's file, which needs no canvas.",
  );
}

/** Some RGBA rows of a picture, as it is when drawn at `width` x `height` over black. */
export function readRows(picture: CanvasImageSource, [width, height]: [number, number], top: number, rows: number) {
  context ??= open();
  const { canvas } = context;
  const columns = Math.floor(width);
  if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
  context.fillRect(0, 0, columns, rows);
  context.drawImage(picture, 0, -top, width, height);
  const { data } = context.getImageData(0, 0, columns, rows);
  context.clearRect(0, 0, columns, rows);
  return new Uint8Array(data.buffer);
}
