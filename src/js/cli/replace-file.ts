// Replaces a file in one step, by way of a draft beside it.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fsync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFile,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";

const DRAFT_ENDING = /^\.[0-9a-f]{8}\.tmp$/;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The file itself, if `path` is a link to it. */
export const targetOf = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));

/** The drafts of a file: those being written, and those that a killed process left. */
export function draftsOf(target: string): string[] {
  const [folder, name] = [dirname(target), basename(target)];
  return readdirSync(folder)
    .filter((entry) => entry.startsWith(name) && DRAFT_ENDING.test(entry.slice(name.length)))
    .map((entry) => join(folder, entry));
}

/** Renaming over a file asks only its folder's permission, and root has every permission, so the mode is read. */
export function expectWritable(path: string): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (!old) return;
  if (!(old.mode & 0o222)) throw new Error("it is read-only. Make it writable, or name another file");
  accessSync(path, constants.W_OK);
}

/**
 * Puts `content` in `target`'s place once it is on the disk, if `mayReplace` still agrees then.
 * Returns whether it did. `mode` is for a new file. Only SIGKILL or a power cut leaves the draft.
 */
export async function replaceFile(
  target: string,
  content: string | Uint8Array,
  mode: number,
  mayReplace = (_draft: string) => true,
): Promise<boolean> {
  const draft = `${target}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  const cleanUp = () => {
    rmSync(draft, { force: true });
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  };
  const stop = (signal: NodeJS.Signals) => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  expectWritable(target);
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    const file = openSync(draft, "wx", statSync(target, { throwIfNoEntry: false })?.mode ?? mode);
    await promisify(writeFile)(file, content)
      .then(() => promisify(fsync)(file))
      .finally(() => closeSync(file));
    if (!mayReplace(draft)) return false;
    renameSync(draft, target);
    return true;
  } finally {
    cleanUp();
  }
}
