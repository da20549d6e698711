// Builds dist/. `node scripts/build.mjs classic codecs` quickly compiles only the named .wasm files, for development.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { writeLicenses } from "./lib/licenses.mjs";
import { copyModels } from "./lib/models.mjs";
import { setUp } from "./lib/setup.mjs";
import { at } from "./lib/shell.mjs";
import { writeTypes } from "./lib/types.mjs";
import { buildWasm } from "./lib/wasm.mjs";

const names = process.argv.slice(2);

setUp();
mkdirSync(at("dist/assets"), { recursive: true });
const models = copyModels();
const wasm = buildWasm(names);
// esbuild may have been installed only just now.
const { bundle } = await import("./lib/bundle.mjs");
const scripts = await bundle();

if (!names.length) {
  writeTypes();
  const current = [...models, ...wasm.files, ...scripts.files, writeLicenses(wasm.crates, scripts.sources)];
  for (const file of readdirSync(at("dist/assets"))) if (!current.includes(file)) rmSync(at("dist/assets", file));
}
