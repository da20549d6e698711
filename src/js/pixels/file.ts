// Image files go to codecs.wasm, so that one gives the same pixels in every browser and in Node.
import { describeError, OwnfaceError } from "../error.js";
import glue from "../generated/codecs.js";
import { instantiate } from "../wasm.js";
import type { Pixels } from "./types.js";

/** A file that need not have been read yet. */
export interface Unread {
  size: number;
  read(): Promise<Uint8Array<ArrayBuffer>>;
}

/** A file that is within the limits, in a format that only the platform may have a decoder for. */
export interface Undecoded {
  format: "AVIF" | "HEIC" | "JPEG XL";
  bytes: Uint8Array<ArrayBuffer>;
}

/** An instance's memory never shrinks, so one that has held more pixels or bytes than this is dropped. */
const KEEP_UP_TO = 8e6;
/** Up to this many, that waits a moment for the next photo, since new memory costs as much as decoding. */
const [KEEP_AWHILE_UP_TO, AWHILE_MS] = [25e6, 1000];

let codecs: Promise<ReturnType<typeof glue>> | undefined;
let dropping: ReturnType<typeof setTimeout> | undefined;

function drop(): void {
  codecs = undefined;
}

function dropAfter(held: number): void {
  if (held > KEEP_AWHILE_UP_TO) drop();
  else if (held > KEEP_UP_TO) {
    clearTimeout(dropping);
    dropping = setTimeout(drop, AWHILE_MS);
    Object(dropping).unref?.();
  }
}

export function unread(file: Blob | Uint8Array<ArrayBuffer>): Unread {
  if (!("size" in file)) return { size: file.length, read: async () => file };
  const unreadable = (cause: unknown) => {
    const message = `The file cannot be read (${describeError(cause)}). It may have been moved: choose it again.`;
    throw new OwnfaceError("bad-image", message, { cause });
  };
  return { size: file.size, read: async () => new Uint8Array(await file.arrayBuffer().catch(unreadable)) };
}

/** Upright pixels, halved until the long side is at most `maxSide`. `url` is that of codecs.wasm. */
export async function decodeFile(file: Unread, maxSide: number, url: string): Promise<Pixels | Undecoded> {
  codecs ??= instantiate(glue, url);
  try {
    const wasm = await codecs;
    wasm.checkFileLength(file.size);
    const bytes = await file.read();
    const result: Pixels | Undecoded["format"] = wasm.decode(bytes, maxSide);
    const isDecoded = typeof result !== "string";
    dropAfter(Math.max(bytes.length, isDecoded ? result.width * result.height * result.scale ** 2 : 0));
    return isDecoded ? result : { format: result, bytes };
  } catch (cause) {
    drop();
    if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
    const message = "The decoder gave up on the file, which is damaged. Export it again.";
    throw new OwnfaceError("bad-image", message, { cause });
  }
}
