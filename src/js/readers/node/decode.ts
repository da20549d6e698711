// Node has no image decoders, so files go to codecs.wasm.
import { readFile, stat } from "node:fs/promises";
import { locate } from "../../assets.js";
import { describeError, naming, OwnfaceError } from "../../error.js";
import glue from "../../generated/codecs.js";
import type { Captured } from "../../pixels/captured.js";
import { bytesOf } from "../../pixels/file.js";
import type { InputBindings, Pixels } from "../../pixels/types.js";
import { instantiate } from "../../wasm.js";

/** An instance's memory never shrinks, so one that has held more pixels or bytes than this is dropped. */
const KEEP_UP_TO = 8e6;
/** Up to this many, that waits a moment for the next photo, since new memory costs as much as decoding. */
const [KEEP_AWHILE_UP_TO, AWHILE_MS] = [25e6, 1000];

let codecs: Promise<ReturnType<typeof glue>> | undefined;
let dropping: NodeJS.Timeout | undefined;

function drop(): void {
  codecs = undefined;
}

async function readPath(path: string, wasm: InputBindings): Promise<Uint8Array> {
  const unreadable = (cause: unknown) => {
    const reason = describeError(cause).replace(/, \w+( '.*)?$/s, "");
    throw new OwnfaceError("bad-image", `The file cannot be read (${reason}). Check the path.`, { cause });
  };
  const entry = await stat(path).catch(unreadable);
  if (!entry.isFile()) throw new OwnfaceError("bad-image", "That is not a file. Pass the path of one image.");
  wasm.checkFileLength(entry.size);
  return readFile(path).catch(unreadable);
}

/** Upright pixels from the bytes of a file. */
export async function decodeBytes(bytes: Uint8Array, maxSide: number, assets: string | undefined): Promise<Pixels> {
  const bundled = { "codecs.wasm": () => new URL("../assets/codecs.wasm", import.meta.url) };
  codecs ??= instantiate(glue, locate(bundled, assets)["codecs.wasm"]);
  try {
    const pixels: Pixels = (await codecs).decode(bytes, maxSide);
    const held = Math.max(bytes.length, pixels.width * pixels.height * pixels.scale ** 2);
    if (held > KEEP_AWHILE_UP_TO) drop();
    else if (held > KEEP_UP_TO) dropping = (dropping?.refresh() ?? setTimeout(drop, AWHILE_MS)).unref();
    return pixels;
  } catch (cause) {
    drop();
    if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
    throw new OwnfaceError("bad-image", "The decoder gave up on the file, which is damaged. Export it again.", {
      cause,
    });
  }
}

/** Upright pixels from a file or its path. */
export async function decode(
  captured: Exclude<Captured, { kind: "pixels" }>,
  wasm: InputBindings,
  maxSide: number,
  assets: string | undefined,
): Promise<Pixels> {
  if (captured.kind === "picture") throw new OwnfaceError("unsupported", "Bitmaps and video frames need a browser.");
  if (captured.kind === "file") return decodeBytes(await bytesOf(captured.file, wasm), maxSide, assets);
  return naming(captured.path, async () => decodeBytes(await readPath(captured.path, wasm), maxSide, assets));
}
