// Bundles src/js into dist/browser and dist/node, and each worker into dist/assets.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { entryNames } from "./manifest.mjs";
import { at, root } from "./shell.mjs";

// The CLI's CommonJS packages load Node's own modules with `require`, which an ES module lacks.
// The library is bundled apart from it, because this line would throw in an app bundled as CommonJS.
const REQUIRE = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url);`;

/** Turns each `await import("…")` into a static import, since Vite 7 cannot build an app's worker that has one. */
const staticImports = {
  name: "static-imports",
  setup(builder) {
    builder.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      let imports = "";
      const body = readFileSync(path, "utf8").replaceAll(/await import\(("[^"]+")\)/g, (_call, module, place) => {
        imports += `import * as module${place} from ${module};`;
        return `module${place}`;
      });
      return { contents: imports + body, loader: "ts" };
    });
  },
};

/** No chunk has side effects, so an import that takes nothing from one only makes an app's bundler warn. */
function dropBareImports(file) {
  writeFileSync(at(file), readFileSync(at(file), "utf8").replaceAll(/import ?"\.\/chunk-\w+\.js";/g, ""));
}

/** Returns the names of the workers' files, and the paths of the sources that left code in any bundle. */
export async function bundle() {
  const entries = entryNames.map((name) => `src/js/${name}.ts`);
  const workers = readdirSync(at("src/js"))
    .map((name) => ({ in: `src/js/${name}/worker.ts`, out: `${name}-worker` }))
    .filter((worker) => existsSync(at(worker.in)));
  const threads = workers.map((worker) => ({ ...worker, out: worker.out.replace("-worker", "-thread") }));
  const common = { absWorkingDir: root, bundle: true, format: "esm", target: "es2022", metafile: true };
  const forNode = { outdir: "dist/node", platform: "node" };
  const builds = [
    { outdir: "dist/assets", entryPoints: workers, minify: true },
    { outdir: "dist/assets", entryPoints: threads, platform: "node", outExtension: { ".js": ".mjs" }, minify: true },
    { outdir: "dist/browser", entryPoints: entries, splitting: true, minify: true, plugins: [staticImports] },
    { ...forNode, entryPoints: entries, splitting: true },
    { ...forNode, entryPoints: { cli: "src/js/cli/main.ts" }, banner: { js: REQUIRE } },
  ];
  for (const folder of ["dist/browser", "dist/node"]) rmSync(at(folder), { recursive: true, force: true });
  const results = await Promise.all(builds.map((options) => build({ ...common, ...options })));
  const outputs = Object.assign({}, ...results.map(({ metafile }) => metafile.outputs));
  Object.keys(outputs).forEach(dropBareImports);
  const inputs = Object.values(outputs).map((file) => file.inputs);
  return {
    files: Object.keys(outputs).flatMap((path) => (path.startsWith("dist/assets/") ? basename(path) : [])),
    sources: inputs.flatMap(Object.entries).flatMap(([path, { bytesInOutput }]) => (bytesInOutput ? path : [])),
  };
}
