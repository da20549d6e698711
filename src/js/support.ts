// What a JavaScript engine must offer, and the true cause where it does not.
import { OwnfaceError } from "./error.js";

const [VECTOR, REFERENCE] = [0x7b, 0x6f];

/** The error for an engine that is too old or broken. */
export const tooOld = (lack: string): OwnfaceError =>
  new OwnfaceError("unsupported", `${lack}. ownface needs Chrome 96, Firefox 114, Safari 16.5, Node 20 or later.`);

/** Whether a function compiles that takes and gives one value of this type, by these instructions. */
function compiles(type: number, ...instructions: number[]): boolean {
  const body = [0, 0x20, 0, ...instructions, 0x0b];
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const types = [1, 6, 1, 0x60, 1, type, 1, type];
  const functions = [3, 2, 1, 0];
  const code = [10, body.length + 2, 1, body.length, ...body];
  return globalThis.WebAssembly?.validate(Uint8Array.from([...header, ...types, ...functions, ...code])) ?? false;
}

const hasSimd = (...opcode: number[]) => compiles(VECTOR, 0x20, 0, 0xfd, ...opcode);

/** Tests for `i16x8.relaxed_dot_i8x16_i7x16_s`. */
export const hasRelaxedSimd = (): boolean => hasSimd(0x92, 0x02);

export function checkWebAssembly(): void {
  if (typeof WebAssembly === "undefined") {
    const causes = "as by Lockdown Mode on an Apple device, or by a browser's strictest security level";
    throw new OwnfaceError("unsupported", `WebAssembly is turned off here, ${causes}. Allow it for this site.`);
  }
  // The opcode is that of `i8x16.swizzle`.
  if (!hasSimd(0x0e)) throw tooOld("This engine has no WebAssembly SIMD");
  if (!compiles(REFERENCE)) throw tooOld("This engine's WebAssembly has no reference types");
}
