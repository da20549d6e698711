import { findBundled, read, resolve } from "#platform/files";
import { version } from "../../package.json";
import { about, describeError, OwnfaceError, toOwnfaceError } from "./error.js";

/** The set-up that works under every bundler and server. */
export const ASSETS_FIX =
  'Copy node_modules/ownface/dist/assets to a folder of your app, and pass its URL or path as in { assets: "/ownface/" }.';

/**
 * The URL of each of the package's files: the bundled one, or the one of that name in `folder`.
 * Callers write `new URL("../assets/…", import.meta.url)` in full, since bundlers look for that.
 */
export function locate<Name extends string>(
  bundled: Record<Name, () => URL>,
  folder?: string | URL,
): Record<Name, string> {
  const inFolder = (name: string) => new URL(name, resolve(`${folder}`.replace(/\/?$/, "/")));
  try {
    const urls = Object.entries<() => URL>(bundled).map(([name, url]) => [
      name,
      `${folder ? inFolder(name) : findBundled(name, url)}`,
    ]);
    return Object.fromEntries(urls);
  } catch (cause) {
    throw new OwnfaceError("bad-model", `ownface cannot tell where its files are. ${ASSETS_FIX}`, { cause });
  }
}

/** Why a file of release `found`, as in a copy of the assets made before an upgrade, is refused. */
export const otherRelease = (found: unknown): string => `it belongs to ownface ${found}, and this is ${version}`;

/** The error for a file that is missing or damaged. */
export const failure = (what: string, reason: string, fix: string, cause?: unknown) =>
  new OwnfaceError("bad-model", `Cannot load ${what} (${reason.replace(/\.$/, "")}). ${fix}`, { cause });

/** Reads a file that ownface needs. A failure names the URL and the `fix`. */
export async function readAsset(url: string, fix = ASSETS_FIX): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = await read(new URL(url)).catch((error) => {
    throw failure(url, describeError(error), fix, error);
  });
  // Development servers answer a missing file with their index page and status 200.
  if (/^\s*<[!a-z]/i.test(new TextDecoder().decode(bytes.subarray(0, 64)))) {
    throw failure(url, "the server sent an HTML page in its place", fix);
  }
  return bytes;
}

/** Runs `parse`. If that finds a damaged file, the error names `what` was read and the `fix`. */
export async function parseAsset<T>(what: string, parse: () => T | Promise<T>, fix = ASSETS_FIX): Promise<T> {
  try {
    return await parse();
  } catch (error) {
    const { code, message } = toOwnfaceError(error);
    if (code !== "bad-model") throw error;
    // A sound file that holds something unsupported brings advice of its own.
    throw message.includes(" is not supported") ? about(what, error) : failure(what, message, fix, error);
  }
}

/** Reads a file and parses it. */
export async function loadAsset<T>(
  url: string,
  parse: (bytes: Uint8Array<ArrayBuffer>) => T | Promise<T>,
  fix = ASSETS_FIX,
): Promise<T> {
  const bytes = await readAsset(url, fix);
  return parseAsset(url, () => parse(bytes), fix);
}
