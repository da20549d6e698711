import type { Live } from "./captured.js";

/** Upright 8-bit pixels with 1, 3 or 4 channels. */
export interface Pixels {
  data: Uint8Array;
  width: number;
  height: number;
  /** Multiply a coordinate by this to get one in the caller's image. It is 1 unless that was shrunk. */
  scale: number;
  live?: Live | undefined;
}

/** The exports of src/wasm/input.rs. */
export interface InputBindings {
  channelsOf(length: number, width: number, height: number): number;
  shrinkFactor(width: number, height: number, maxSide: number): number;
  shrinkRows(data: Uint8Array, width: number, rows: number, factor: number): Uint8Array;
}

/** How to turn an image into pixels. */
export interface Reading {
  /** The engine's own instance. */
  wasm: InputBindings;
  /** A larger image is halved until its long side is at most this. */
  maxSide: number;
  /** The URL of codecs.wasm. */
  codecs: string;
}
