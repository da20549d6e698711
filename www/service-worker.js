// Makes the site work offline without ever holding back an update: the page is always asked of the
// network first, and everything that it loads has its build's hash in its path.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @type {{ folder: string, files: string[] }} */
// @ts-expect-error scripts/lib/site.mjs fills it in.
const { folder, files } = BUILD;

const { scope } = worker.registration;
// Two copies of the site on one origin share the caches' names.
const FAMILY = `ownface-site ${scope} `;
const CACHE = FAMILY + folder;
const PATIENCE_MS = 3000;

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll([new Request(scope, { cache: "no-cache" }), "local/offers.json", ...files]);
  await worker.skipWaiting();
}

async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {RequestInfo} request */
const kept = (request) => caches.match(request, { cacheName: CACHE, ignoreVary: true });

/** @param {FetchEvent} event */
async function fetchAndKeep(event) {
  const response = await fetch(event.request);
  // Some hosts answer a missing file with a page and status 200.
  if (response.ok && !response.headers.get("content-type")?.includes("html")) {
    const copy = response.clone();
    event.waitUntil(caches.open(CACHE).then((cache) => cache.put(event.request, copy)));
  }
  return response;
}

/**
 * The server's answer, unless it fails or is slow and there is a copy.
 * @param {Promise<Response>} fetching
 * @param {RequestInfo} key
 */
async function freshOrKept(fetching, key) {
  const [answer, copy] = [fetching.catch(() => Response.error()), await kept(key)];
  if (!copy) return answer;
  const fresh = await Promise.race([answer, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  return fresh instanceof Response && fresh.type !== "error" && fresh.status < 500 ? fresh : copy;
}

/** @param {FetchEvent} event */
function answer(event) {
  const { request } = event;
  const path = request.url.slice(scope.length);
  if (/^(index\.html)?([?#]|$)/.test(path)) return freshOrKept(fetch(request, { cache: "no-cache" }), scope);
  if (path.startsWith(folder)) return kept(request).then((response) => response ?? fetchAndKeep(event));
  // ownface keeps its own copy of a model.
  if (path.startsWith("local/") && !path.endsWith(".onnx")) return freshOrKept(fetchAndKeep(event), request);
  return undefined;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const response = event.request.url.startsWith(scope) && answer(event);
  if (response) event.respondWith(response);
});
