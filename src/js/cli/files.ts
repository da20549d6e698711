import { readdirSync, readFileSync, realpathSync, type Stats, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { describeError } from "../error.js";
import { replaceFile, targetOf } from "./replace-file.js";
import { warn } from "./terminal.js";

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

/** A link that leads nowhere, or round in a circle, has none. */
function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;

/** The relative path of every file under a folder. Links are followed; those that lead nowhere or in a circle are named and skipped. */
export function filesUnder(folder: string, ancestors: string[] = []): string[] {
  const within = [...ancestors, realpathSync(folder)];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    const target = entry.isSymbolicLink() ? statOf(path) : entry;
    if (!target || (target.isDirectory() && within.includes(realpathSync(path)))) {
      warn(`Skipped the link ${path}: it leads nowhere, or in a circle.`);
      return [];
    }
    // A hidden folder, such as .git, counts as one stray file.
    if (!target.isDirectory() || entry.name.startsWith(".")) return [entry.name];
    return filesUnder(path, within).map((inner) => join(entry.name, inner));
  });
}
