import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { launchChromium } from "../../scripts/lib/browser.mjs";
import { serve } from "../../scripts/lib/server.mjs";
import { needsData } from "../support/data.mjs";
import { installApp, tool, visit, WORKS } from "../support/installed.mjs";

const app = installApp();
const browser = await launchChromium();
after(() => browser.close());

async function visitFolder(t, folder) {
  const server = await serve({ "/": app.path(folder), "/photos/": app.path("public/photos") });
  t.after(server.close);
  return visit(t, browser, server.url);
}

async function assertWorks(tab, options) {
  assert.deepEqual(await tab.onPage(options), WORKS);
  assert.deepEqual(await tab.inWorker(options), WORKS);
}

for (const [name, folder] of Object.entries({ "Vite 8": "vite", "Vite 7": "vite7" })) {
  test(`${name}'s development server needs no set-up`, needsData, async (t) => {
    const { createServer } = await import(pathToFileURL(tool(folder, "dist/node/index.js")));
    const server = await createServer({ root: app.path(), logLevel: "warn", server: { host: "127.0.0.1" } });
    t.after(() => server.close());
    await server.listen();
    await assertWorks(await visit(t, browser, server.resolvedUrls.local[0]));
  });

  test(`${name}'s build needs no set-up`, needsData, async (t) => {
    await app.node(tool(folder, "bin/vite.js"), "build", "--outDir", `out/${folder}`);
    await assertWorks(await visitFolder(t, `out/${folder}`));
  });
}

test("webpack needs no set-up", needsData, async (t) => {
  const { default: webpack } = await import(pathToFileURL(tool("webpack/lib/index.js")));
  const config = { mode: "production", context: app.path(), entry: "./src/page.js" };
  const stats = await new Promise((resolve, reject) => {
    const output = { path: app.path("out/webpack") };
    webpack({ ...config, output, performance: false }, (error, stats) => (error ? reject(error) : resolve(stats)));
  });
  assert.equal(stats.toString("errors-warnings").includes("compiled with"), false, `${stats}`);
  writeFileSync(app.path("out/webpack/index.html"), '<!doctype html><script src="main.js"></script>');
  await assertWorks(await visitFolder(t, "out/webpack"));
});

test("esbuild leaves the files behind, and the error's advice works", needsData, async (t) => {
  const entryPoints = ["src/page.js", "src/worker.js"];
  const options = { absWorkingDir: app.path(), entryPoints, bundle: true, format: "esm", outdir: "out/esbuild/src" };
  assert.deepEqual((await build(options)).warnings, []);
  cpSync(app.path("index.html"), app.path("out/esbuild/index.html"));
  const tab = await visitFolder(t, "out/esbuild");
  for (const { code, message } of [await tab.onPage(), await tab.inWorker()]) {
    assert.equal(code, "bad-model");
    assert.match(message, /Copy node_modules\/ownface\/dist\/assets .*\{ assets: "\/ownface\/" \}/);
  }
  cpSync(app.path("node_modules/ownface/dist/assets"), app.path("out/esbuild/ownface"), { recursive: true });
  await assertWorks(tab, { assets: "/ownface/" });
});

for (const [format, outfile] of Object.entries({ esm: "out/server.mjs", cjs: "out/server.cjs" })) {
  test(`a server that esbuild bundled as ${format} needs no set-up`, needsData, async () => {
    const options = { absWorkingDir: app.path(), entryPoints: ["src/server.js"], logLevel: "error" };
    await build({ ...options, bundle: true, platform: "node", format, outfile });
    assert.deepEqual(JSON.parse(await app.node(outfile)), WORKS);
  });
}
