// Files and their paths, in Node.
import { readFile, stat } from "node:fs/promises";
import { describeError, naming, OwnfaceError } from "../../error.js";
import type { Captured } from "../../pixels/captured.js";
import { decodeFile, type Unread, unread } from "../../pixels/file.js";
import { shrinkRaw } from "../../pixels/shrink.js";
import type { Pixels, Reading } from "../../pixels/types.js";
import { decodeWithPackage } from "./optional-decoders.js";

async function unreadPath(path: string): Promise<Unread> {
  const unreadable = (cause: unknown) => {
    const reason = describeError(cause).replace(/, \w+( '.*)?$/s, "");
    throw new OwnfaceError("bad-image", `The file cannot be read (${reason}). Check the path.`, { cause });
  };
  const entry = await stat(path).catch(unreadable);
  if (!entry.isFile()) throw new OwnfaceError("bad-image", "That is not a file. Pass the path of one image.");
  return { size: entry.size, read: () => readFile(path).catch(unreadable) };
}

async function pixelsOf(file: Unread, reading: Reading): Promise<Pixels> {
  const result = await decodeFile(file, reading.maxSide, reading.codecs);
  return "format" in result ? shrinkRaw(await decodeWithPackage(result), reading) : result;
}

/** Upright pixels from a file or its path. */
export async function decode(captured: Exclude<Captured, { kind: "pixels" }>, reading: Reading): Promise<Pixels> {
  if (captured.kind === "picture") throw new OwnfaceError("unsupported", "Bitmaps and video frames need a browser.");
  if (captured.kind === "file") return pixelsOf(unread(captured.file), reading);
  return naming(captured.path, async () => pixelsOf(await unreadPath(captured.path), reading));
}
