// Turns a captured image into upright pixels, on the engine's thread.
import { decode } from "#platform/decode";
import type { Captured, Live } from "./capture.js";
import { shrinkInBands } from "./shrink.js";

/** Upright 8-bit pixels with 1, 3 or 4 channels. */
export interface Pixels {
  data: Uint8Array;
  width: number;
  height: number;
  /** Multiply a coordinate by this to get one in the caller's image. It is 1 unless that was shrunk. */
  scale: number;
  live?: Live | undefined;
}

/** How stored pixels become upright: reverse the stored axes, then swap them. */
export interface Turn {
  reverseX: boolean;
  reverseY: boolean;
  swap: boolean;
}

/** The exports of src/wasm/input.rs. */
export interface InputBindings {
  checkFileLength(length: number): void;
  inspectFile(bytes: Uint8Array): string;
  turnOfWebP(bytes: Uint8Array): Turn | null;
  decodePnm(file: Uint8Array, maxSide: number): Pixels;
  channelsOf(length: number, width: number, height: number): number;
  shrinkFactor(width: number, height: number, maxSide: number): number;
  shrinkRows(data: Uint8Array, width: number, rows: number, factor: number): Uint8Array;
}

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
  const limit = Math.min(maxSide ?? ANY_SIDE, ANY_SIDE);
  if (captured.kind !== "pixels") return decode(captured, wasm, limit, assets);
  const { data, width, height } = captured;
  const stride = width * wasm.channelsOf(data.length, width, height);
  if (Math.max(width, height) <= limit) return { data, width, height, scale: 1 };
  return shrinkInBands(wasm, width, height, limit, (top, rows) => data.subarray(top * stride, (top + rows) * stride));
}
