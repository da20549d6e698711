import { readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { describeError } from "../error.js";
import { replaceFile, targetOf } from "./replace-file.js";

/** The mode of a new gallery or model: they are personal data, so only their owner may read them. */
export const PRIVATE = 0o600;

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
export const writeAtomically = (path: string, content: string | Uint8Array, mode = 0o666): Promise<void> =>
  onFile("write", path, async () => {
    const old = statSync(path, { throwIfNoEntry: false });
    // A pipe or a device, such as /dev/stdout, is written to and never replaced.
    if (old && !old.isFile()) return writeFileSync(path, content);
    await replaceFile(targetOf(path), content, mode);
  });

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
