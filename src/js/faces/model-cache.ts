// Keeps a model from the web in the browser's Cache Storage, so that it is downloaded once.
import { parseAsset, readAsset } from "../assets.js";
import { toOwnfaceError } from "../error.js";

const CACHE = "ownface-models";

/** Nothing in Node, on a page that is not a secure context, or where storage is blocked. */
async function openCache(url: string): Promise<Cache | undefined> {
  try {
    return /^https?:/.test(url) ? await globalThis.caches?.open(CACHE) : undefined;
  } catch {
    return undefined;
  }
}

/** Like `loadAsset`. Only a file that has loaded is kept, and a kept one that no longer loads is fetched again. */
export async function loadCached<T>(url: string, parse: (bytes: Uint8Array) => Promise<T>, fix: string): Promise<T> {
  const cache = await openCache(url);
  const kept = await cache
    ?.match(url)
    .then((response) => response?.arrayBuffer())
    .catch(() => undefined);
  if (kept) {
    try {
      return await parse(new Uint8Array(kept));
    } catch (error) {
      if (toOwnfaceError(error).code !== "bad-model") throw error;
    }
  }
  const bytes = await readAsset(url, fix);
  const parsed = await parseAsset(url, () => parse(bytes), fix);
  // `?v=2` replaces `?v=1`. A full disk costs only the next download.
  await cache
    ?.delete(url, { ignoreSearch: true })
    .then(() => cache.put(url, new Response(bytes)))
    .catch(() => {});
  return parsed;
}
