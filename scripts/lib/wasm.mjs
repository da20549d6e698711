// Compiles each binary in src/wasm to dist/assets, and its glue to src/js/generated.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { bindgenTool, cargoBuild, WASM_TARGET } from "./setup.mjs";
import { at, isStale, run } from "./shell.mjs";

/** Builds the named binaries, or all of them. */
export function buildWasm(names) {
  const bindgen = bindgenTool("bindgen");
  const selection = names.length ? names.flatMap((name) => ["--bin", name]) : ["--bins"];
  const binaries = cargoBuild(["--release", "--target", WASM_TARGET, "--features", "wasm", ...selection]);
  mkdirSync(at("src/js/generated"), { recursive: true });
  for (const binary of binaries) {
    const name = basename(binary, ".wasm");
    const shipped = at("dist/assets", `${name}.wasm`);
    const glue = at("src/js/generated", name);
    if (!isStale(shipped, binary, bindgen) && !isStale(`${glue}.js`, binary)) continue;
    const folder = at(".cache/bindgen", name);
    run(bindgen, [binary, folder]);
    const read = (file) => readFileSync(at(folder, file), "utf8");
    writeFileSync(`${glue}.js`, factory(read("bindings.js")));
    writeFileSync(`${glue}.d.ts`, factoryTypes(read("bindings.d.ts")));
    copyFileSync(at(folder, "bindings_bg.wasm"), shipped);
  }
}

// wasm-bindgen's glue serves one instance for good. Inside a function it serves one for each call,
// so that memory can be given back and a trapped instance replaced.
const factory = (glue) => `export default function glue() {\n${glue}\nreturn wasm_bindgen;\n}\n`;

const factoryTypes = (types) => `${types}
export type { wasm_bindgen as Wasm };
export default function glue(): typeof wasm_bindgen;
`;
