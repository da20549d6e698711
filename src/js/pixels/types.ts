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
