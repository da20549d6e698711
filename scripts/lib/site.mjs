// Writes the demo as static files, from www/ and the built package.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { at, root } from "./shell.mjs";

/** Files of the package that the page never loads. */
const UNUSED_ASSETS = /^(opencv|tuning|facenet)|-thread/;
/** Files that the page does not need offline. */
const FETCHED_ON_DEMAND = /\.(map|txt)$/;

// The package's entries import shared chunks that they do not use, and esbuild is right to drop those.
const logOverride = { "ignored-bare-import": "silent" };
const COMMON = { absWorkingDir: root, bundle: true, target: "es2022", write: false, logOverride };

/** index.html, with each view's markup in its place. */
export const pageSource = (path = "index.html") =>
  readFileSync(at("www", path), "utf8").replace(/<!-- include (\S+) -->/g, (_, part) => pageSource(part));

/** `[path, bytes]` of all that the page loads. The scripts sit beside assets/, which is where the package looks. */
async function pageFiles() {
  const outdir = at("site");
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: { "js/main": "www/main.js", style: "www/styles/index.css" },
    outdir,
    format: "esm",
    chunkNames: "js/[name]-[hash]",
    splitting: true,
    minify: true,
    sourcemap: true,
  });
  const assets = readdirSync(at("dist/assets")).filter((name) => !UNUSED_ASSETS.test(name));
  return [
    ...outputFiles.map(({ path, contents }) => [relative(outdir, path).replaceAll("\\", "/"), contents]),
    ...assets.map((name) => [`assets/${name}`, readFileSync(at("dist/assets", name))]),
    ["icon.svg", readFileSync(at("www/icon.svg"))],
  ];
}

/**
 * Replaces `folder` with the site. All but the page itself goes under a name made from its
 * contents, so no cache can mix two builds.
 */
export async function writeSite(folder, page = pageSource()) {
  const files = await pageFiles();
  const hash = files.reduce((sum, [path, bytes]) => sum.update(path).update(bytes), createHash("sha256").update(page));
  const prefix = `build/${hash.digest("hex").slice(0, 12)}/`;
  const kept = files.map(([path]) => prefix + path).filter((path) => !FETCHED_ON_DEMAND.test(path));
  const define = { BUILD: JSON.stringify({ folder: prefix, files: kept }) };
  const [serviceWorker] = (await build({ ...COMMON, entryPoints: ["www/service-worker.js"], define })).outputFiles;

  rmSync(folder, { recursive: true, force: true });
  for (const [path, contents] of [
    ...files.map(([path, bytes]) => [prefix + path, bytes]),
    ["local/offers.json", "{}\n"],
    ["service-worker.js", serviceWorker.contents],
    ["index.html", page.replaceAll('"build/', `"${prefix}`)],
  ]) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
}
