// The package as it is, under a plain <script type="module">.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import sirv from "sirv";
import { launchChromium } from "../../scripts/lib/browser.mjs";
import { serve } from "../../scripts/lib/server.mjs";
import { needsData } from "../support/data.mjs";
import { installApp, visit, WORKS } from "../support/installed.mjs";

const STRICT = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

const app = installApp();
const browser = await launchChromium();
after(() => browser.close());
const dist = app.path("node_modules/ownface/dist");
const withHeaders = (folder, headers) =>
  sirv(folder, { dev: true, setHeaders: (response) => response.setHeaders(new Headers(headers)) });
let sites = 0;

/** Serves the app, with its imports turned into URLs under `from`. */
async function visitSite(t, { from = "/dist/", policy } = {}) {
  const site = app.path(`site-${sites++}`);
  mkdirSync(`${site}/src`, { recursive: true });
  cpSync(app.path("index.html"), `${site}/index.html`);
  for (const file of readdirSync(app.path("src"))) {
    const toUrl = (_name, entry = "index") => `"${from}browser/${entry}.js"`;
    writeFileSync(
      `${site}/src/${file}`,
      readFileSync(app.path("src", file), "utf8").replaceAll(/"ownface(?:\/(\w+))?"/g, toUrl),
    );
  }
  const headers = policy && { "content-security-policy": policy };
  const routes = { "/": withHeaders(site, headers), "/dist/": withHeaders(dist, headers) };
  const server = await serve({ ...routes, "/photos/": app.path("public/photos") });
  t.after(server.close);
  return visit(t, browser, server.url);
}

async function startCdn(t) {
  const cdn = await serve({ "/": withHeaders(dist, { "access-control-allow-origin": "*" }) });
  t.after(cdn.close);
  return cdn.url;
}

test("it works under a policy of only 'self' and 'wasm-unsafe-eval', and in the app's worker", needsData, async (t) => {
  const tab = await visitSite(t, { policy: STRICT });
  assert.deepEqual(await tab.onPage(), WORKS);
  assert.ok(tab.page.workers().some((worker) => worker.url().endsWith("/assets/classic-worker.js")));
  assert.deepEqual(await tab.inWorker(), WORKS);
});

test("it works from a CDN", needsData, async (t) => {
  const from = await startCdn(t);
  const policy = `default-src 'self' ${from}; script-src 'self' 'wasm-unsafe-eval' ${from}; worker-src 'self' blob: ${from}`;
  const tab = await visitSite(t, { from, policy });
  assert.deepEqual(await tab.onPage(), WORKS);
  assert.ok(tab.page.workers().length > 0);
  assert.deepEqual(await tab.inWorker(), WORKS);
});

test("a policy that forbids WebAssembly is named, with the fix", needsData, async (t) => {
  const { code, message } = await (await visitSite(t, { policy: "default-src 'self'" })).onPage();
  assert.equal(code, "unsupported");
  assert.match(message, /Add 'wasm-unsafe-eval'/);
});

test("where a policy forbids the worker, the error's advice works", needsData, async (t) => {
  const cdn = await startCdn(t);
  const sites = [
    { from: cdn, policy: `default-src 'self' 'wasm-unsafe-eval' ${cdn}` },
    { policy: `${STRICT}; require-trusted-types-for 'script'` },
  ];
  for (const site of sites) {
    const tab = await visitSite(t, site);
    assert.match((await tab.onPage()).message, /\{ worker: false \}/);
    assert.deepEqual(await tab.onPage({ worker: false }), WORKS);
  }
});

/** A blank page beside dist/, and the size of each file that it has been sent. */
async function countingPage(t) {
  const served = new Map();
  const files = sirv(dist, { dev: true, setHeaders: (_response, path, { size }) => served.set(path, size) });
  const server = await serve({ "/": (_request, response) => response.end(), "/dist/": files });
  t.after(server.close);
  const { page } = await visit(t, browser, server.url);
  return { page, served, total: () => [...served.values()].reduce((sum, size) => sum + size) };
}

test("a webcam page downloads at most 4.2 MB, and no other method's weights", async (t) => {
  const { page, served, total } = await countingPage(t);
  await page.evaluate(async () => {
    const faces = await (await import("/dist/browser/index.js")).createRecognizer();
    const frame = { format: "RGBA", codedWidth: 640, codedHeight: 480, timestamp: 0 };
    await faces.identify(new VideoFrame(new Uint8Array(640 * 480 * 4), frame));
  });
  assert.ok(served.has("/assets/compact.bin") && !served.has("/assets/fisher-lbp.bin"));
  t.diagnostic(`${total()} bytes`);
  assert.ok(total() <= 4.2e6, `${total()} bytes`);
});

test("ownface/classic downloads at most 1 MB", async (t) => {
  const { page, served, total } = await countingPage(t);
  const label = await page.evaluate(async () => {
    const { train } = await import("/dist/browser/classic.js");
    const image = { data: Uint8Array.from({ length: 1600 }, (_, i) => i * i), width: 40, height: 40 };
    return (await (await train("lbph", [{ label: "Ada", image }])).nearest(image))[0].label;
  });
  assert.equal(label, "Ada");
  assert.ok(served.has("/assets/classic.wasm") && served.has("/assets/classic-worker.js"));
  t.diagnostic(`${total()} bytes`);
  assert.ok(total() <= 1e6, `${total()} bytes`);
});
