import { describeError, OwnfaceError } from "../error.js";
import type { InputBindings } from "./types.js";

/** A file's bytes, unless there are too many. */
export async function bytesOf(file: Blob | Uint8Array<ArrayBuffer>, wasm: InputBindings) {
  wasm.checkFileLength("size" in file ? file.size : file.length);
  if (!("size" in file)) return file;
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch (cause) {
    const message = `The file cannot be read (${describeError(cause)}). It may have been moved: choose it again.`;
    throw new OwnfaceError("bad-image", message, { cause });
  }
}
