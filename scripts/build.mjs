// Builds dist/. `node scripts/build.mjs classic codecs` quickly compiles only the named .wasm files, for development.
import { mkdirSync } from "node:fs";
import { copyModels } from "./lib/models.mjs";
import { setUp } from "./lib/setup.mjs";
import { at } from "./lib/shell.mjs";
import { buildWasm } from "./lib/wasm.mjs";

setUp();
mkdirSync(at("dist/assets"), { recursive: true });
copyModels();
buildWasm(process.argv.slice(2));
// esbuild may have been installed only just now.
const { bundle } = await import("./lib/bundle.mjs");
await bundle();
