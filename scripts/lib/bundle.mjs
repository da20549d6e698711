// Bundles src/js into dist/browser and dist/node, and each worker into dist/assets.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { at, root } from "./shell.mjs";

const { exports } = JSON.parse(readFileSync(at("package.json"), "utf8"));

// Bundled CommonJS packages load Node's own modules with `require`, which an ES module lacks.
const REQUIRE = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url);`;

/** Returns the paths of all the source files that went into the bundles. */
export async function bundle() {
  const present = (entries) => Object.fromEntries(entries.filter(([, source]) => existsSync(at(source))));
  const names = Object.values(exports).flatMap((entry) => (entry.node ? [basename(entry.node, ".js")] : []));
  const entries = names.map((name) => [name, `src/js/${name}.ts`]);
  const workers = readdirSync(at("src/js")).map((name) => [`${name}-worker`, `src/js/${name}/worker.ts`]);
  const common = { absWorkingDir: root, bundle: true, format: "esm", target: "es2022", metafile: true };
  const builds = [
    { outdir: "dist/browser", entryPoints: present(entries), splitting: true, minify: true },
    { outdir: "dist/assets", entryPoints: present(workers), minify: true },
    {
      outdir: "dist/node",
      entryPoints: present([...entries, ["cli", "src/js/cli/main.ts"]]),
      splitting: true,
      platform: "node",
      banner: { js: REQUIRE },
    },
  ];
  for (const folder of ["dist/browser", "dist/node"]) rmSync(at(folder), { recursive: true, force: true });
  const results = await Promise.all(builds.map((options) => build({ ...common, ...options })));
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
