// Turns a captured image into upright pixels, on the engine's thread.
import { breathe } from "#platform/threads";
import { decode } from "#readers/decode";
import type { Captured } from "../pixels/captured.js";
import { shrinkRaw } from "../pixels/shrink.js";
import type { Pixels, Reading } from "../pixels/types.js";

/** The largest side that fits wasm's 32-bit integers. */
const ANY_SIDE = 2 ** 31 - 1;

/** Decodes, turns upright and shrinks. A bitmap or frame in `captured` is closed. */
export async function toPixels(
  captured: Captured,
  tools: Omit<Reading, "maxSide">,
  maxSide = ANY_SIDE,
): Promise<Pixels> {
  await breathe();
  const reading = { ...tools, maxSide: Math.min(maxSide, ANY_SIDE) };
  return captured.kind === "pixels" ? shrinkRaw(captured, reading) : decode(captured, reading);
}
