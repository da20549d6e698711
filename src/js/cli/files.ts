import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { describeError } from "../error.js";

/** Runs a file operation. A failure reads "Cannot read a.csv: permission denied." */
export async function onFile<T>(verb: string, path: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const [, reason = describeError(cause)] = getSystemErrorMap().get(Object(cause).errno) ?? [];
    throw new Error(`Cannot ${verb} ${path}: ${reason}.`, { cause });
  }
}

export const readBytes = (path: string): Promise<Uint8Array<ArrayBuffer>> =>
  onFile("read", path, () => readFileSync(path));

/** Replaces a file in one step, after its content has reached the disk: a crash leaves the old or the new. */
export async function writeAtomically(path: string, content: string | Uint8Array, mode?: number): Promise<void> {
  const { writeFile } = await import("atomically");
  const bytes = typeof content === "string" ? content : Buffer.from(content.buffer, content.byteOffset, content.length);
  await onFile("write", path, () => writeFile(path, bytes, { mode }));
}

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The relative path of every file under a folder. Links are followed, but not in a circle. */
export function filesUnder(folder: string, ancestors: string[] = []): string[] {
  const real = realpathSync(folder);
  if (ancestors.includes(real)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    const holdsFiles = entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path));
    // A hidden folder, such as .git, counts as one stray file.
    if (!holdsFiles || entry.name.startsWith(".")) return [entry.name];
    return filesUnder(path, [...ancestors, real]).map((inner) => join(entry.name, inner));
  });
}
