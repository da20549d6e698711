// Turns a captured image into upright pixels, on the engine's thread.
import { breathe } from "#platform/threads";
import { decode } from "#readers/decode";
import type { Captured } from "../pixels/captured.js";
import { shrinkInBands } from "../pixels/shrink.js";
import type { InputBindings, Pixels } from "../pixels/types.js";

export interface PixelOptions {
  /** The engine's own instance. */
  wasm: InputBindings;
  /** A larger image is halved until its long side is at most this. */
  maxSide?: number | undefined;
  /** The folder of the package's files, if the caller has moved them. */
  assets?: string | undefined;
}

/** The largest side that fits wasm's 32-bit integers. */
const ANY_SIDE = 2 ** 31 - 1;

/** Decodes, turns upright and shrinks. A bitmap or frame in `captured` is closed. */
export async function toPixels(captured: Captured, { wasm, maxSide, assets }: PixelOptions): Promise<Pixels> {
  await breathe();
  const limit = Math.min(maxSide ?? ANY_SIDE, ANY_SIDE);
  if (captured.kind !== "pixels") return decode(captured, wasm, limit, assets);
  const { data, width, height } = captured;
  const stride = width * wasm.channelsOf(data.length, width, height);
  if (Math.max(width, height) <= limit) return { data, width, height, scale: 1 };
  return shrinkInBands(wasm, width, height, limit, (top, rows) => data.subarray(top * stride, (top + rows) * stride));
}
