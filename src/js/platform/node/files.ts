import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { download } from "../../download.js";

/** The absolute URL of a location given by the caller, which may be a path. */
export const resolve = (location: string | URL): URL =>
  /^(https?|file|data|blob):/i.test(String(location)) ? new URL(location) : pathToFileURL(String(location));

/** The bytes at a URL. */
export const read = (url: URL): Promise<Uint8Array<ArrayBuffer>> =>
  url.protocol === "file:" ? readFile(url) : download(url);
