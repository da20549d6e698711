// Compiles each binary in src/wasm to dist/assets, and its glue to src/js/generated.
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { bindgenTool, cargoBuild, WASM_TARGET } from "./setup.mjs";
import { at, run } from "./shell.mjs";

// As one unit the library is a tenth smaller, and the linker keeps all its TypeScript declarations.
const ONE_UNIT = ["codegen-units=1", "incremental=false"].flatMap((setting) => [
  "--config",
  `profile.release.package.ownface.${setting}`,
]);

/** Builds all the binaries as they ship, or only the named ones, incrementally. */
export function buildWasm(names) {
  const bindgen = bindgenTool("bindgen");
  const selection = names.length ? names.flatMap((name) => ["--bin", name]) : ["--bins", ...ONE_UNIT];
  const binaries = cargoBuild(["--release", "--target", WASM_TARGET, "--features", "wasm", ...selection]);
  mkdirSync(at("src/js/generated"), { recursive: true });
  for (const binary of binaries) {
    const name = basename(binary, ".wasm");
    const shipped = at("dist/assets", `${name}.wasm`);
    const glue = at("src/js/generated", name);
    const stamp = at(".cache/bindgen", name, "stamp");
    const inputs = `${[binary, bindgen, new URL(import.meta.url)].map((file) => statSync(file).mtimeMs)} ${process.env.OWNFACE_PROFILE}`;
    if ([shipped, `${glue}.js`, stamp].every(existsSync) && readFileSync(stamp, "utf8") === inputs) continue;
    const folder = at(".cache/bindgen", name);
    run(bindgen, [binary, folder]);
    const read = (file) => readFileSync(at(folder, file), "utf8");
    writeFileSync(`${glue}.js`, factory(read("bindings.js")));
    writeFileSync(`${glue}.d.ts`, factoryTypes(read("bindings.d.ts")));
    copyFileSync(at(folder, "bindings_bg.wasm"), shipped);
    writeFileSync(stamp, inputs);
  }
}

// wasm-bindgen's glue serves one instance for good. Inside a function it serves one for each call,
// so that memory can be given back and a trapped instance replaced.
const factory = (glue) => `export default function glue() {\n${glue}\nreturn wasm_bindgen;\n}\n`;

// Symbol.dispose would ask a newer `lib` of everyone who imports the package's types.
const factoryTypes = (types) => `${types.replaceAll("[Symbol.dispose](): void;", "")}
export type { wasm_bindgen as Wasm };
export default function glue(): typeof wasm_bindgen;
`;
