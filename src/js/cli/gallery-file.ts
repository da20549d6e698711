// Saves a gallery among other processes that save it, or that were killed while they did.
import fs, { existsSync, readFileSync, rmSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { onFile, PRIVATE } from "./files.js";
import { draftsOf, replaceFile, targetOf } from "./replace-file.js";

/** A lock that has not been renewed for this long is a dead process's. The library allows no less. */
const STALE_MS = 2000;
const PATIENCE_MS = 30_000;

async function whileLocked<T>(target: string, work: () => T | Promise<T>): Promise<T> {
  // Loading it takes over Ctrl-C, which then has to wait for any long computation.
  const { lock } = (await import("proper-lockfile")).default;
  const options = {
    stale: STALE_MS,
    realpath: false,
    // Saving is safe without the lock, which only keeps writers from undoing each other's drafts.
    onCompromised: () => {},
    // The lock of version 0.1 is a file, where this one is a folder.
    fs: {
      ...fs,
      rmdir: (path: string, done: fs.NoParamCallback) =>
        fs.rmdir(path, (error) => (error ? fs.unlink(path, done) : done(null))),
    },
  };
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(50)) {
    const release = await lock(target, options).catch((error) => {
      if (error.code !== "ELOCKED") throw error;
    });
    if (!release) continue;
    try {
      return await work();
    } finally {
      // This fails if the lock was taken for stale, and it is then another's to release.
      await release().catch(() => {});
    }
  }
  throw new Error(`it is locked. If no other ownface is running, delete ${target}.lock`);
}

function removeDrafts(target: string, except?: string): void {
  for (const draft of draftsOf(target)) if (draft !== except) rmSync(draft, { force: true });
}

/** Removes what a killed process left. Its draft is a whole gallery, which would keep people who are later forgotten. */
export async function removeLeftovers(path: string): Promise<void> {
  const target = targetOf(path);
  try {
    if (existsSync(`${target}.lock`) || draftsOf(target).length > 0)
      await whileLocked(target, () => removeDrafts(target));
  } catch {
    // One who may only read the folder can still use the gallery. A save tries again, and reports a failure.
  }
}

/** Saves `after` if the file still holds `before`, or is still missing. Returns whether it did. */
export function saveIfUnchanged(path: string, before: Uint8Array | undefined, after: Uint8Array): Promise<boolean> {
  return onFile("write", path, () => {
    const target = targetOf(path);
    let ownDraft: string | undefined;
    const mayReplace = (draft: string) => {
      ownDraft = draft;
      // A writer that stalled and lost the lock loses its draft too, so it cannot rename over this save.
      removeDrafts(target, draft);
      return existsSync(target) ? before !== undefined && readFileSync(target).equals(before) : before === undefined;
    };
    return whileLocked(target, () => replaceFile(target, after, PRIVATE, mayReplace)).catch((error) => {
      if (error.code === "ENOENT" && ownDraft !== undefined) return false;
      throw error;
    });
  });
}
