import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { download } from "../../download.js";

/** The absolute URL of a location given by the caller, which may be a path. */
export const resolve = (location: string | URL): URL =>
  /^(https?|file|data|blob):/i.test(String(location)) ? new URL(location) : pathToFileURL(String(location));

/** The bytes at a URL. */
export const read = (url: URL): Promise<Uint8Array<ArrayBuffer>> =>
  url.protocol === "file:" ? readFile(url) : download(url);

function isThere(bundled: () => URL): boolean {
  try {
    return existsSync(new URL(`${bundled()}`));
  } catch {
    // A CommonJS bundle has no `import.meta.url`, and webpack leaves a path that is meant for a browser.
    return false;
  }
}

/** The file in the installed package, looked for as Node would from the program's main script. */
function findInstalled(name: string): URL | undefined {
  const script = process.argv[1];
  if (!script) return undefined;
  const depth = `${pathToFileURL(script)}`.split("/").length;
  const above = (_: unknown, up: number) =>
    new URL(`${"../".repeat(up)}node_modules/ownface/dist/assets/${name}`, pathToFileURL(script));
  return Array.from({ length: depth }, above).find((url) => existsSync(url));
}

/** Where the package's file `name` is, given the URL that the app's bundler left for it. */
export const findBundled = (name: string, bundled: () => URL): URL =>
  isThere(bundled) ? bundled() : (findInstalled(name) ?? bundled());
