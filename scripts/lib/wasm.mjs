// Compiles each binary in src/wasm to dist/assets, and its glue to src/js/generated.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { manifest } from "./manifest.mjs";
import { bindgenTool, cargoArtifacts, WASM_TARGET } from "./setup.mjs";
import { at, output, run } from "./shell.mjs";

// As one unit the library is a tenth smaller, and the linker keeps all its TypeScript declarations.
export const ONE_UNIT = ["codegen-units=1", "incremental=false"].flatMap((setting) => [
  "--config",
  `profile.release.package.ownface.${setting}`,
]);

/**
 * Builds all the binaries as they ship, or only the named ones, incrementally. Returns the names
 * of the files, and the folders of the crates that they depend on.
 */
export function buildWasm(names) {
  const bindgen = bindgenTool("bindgen");
  const selection = names.length ? names.flatMap((name) => ["--bin", name]) : ["--bins", ...ONE_UNIT];
  const artifacts = cargoArtifacts(["--release", "--target", WASM_TARGET, "--features", "wasm", ...selection]);
  const binaries = artifacts.flatMap(({ executable }) => executable ?? []);
  // Macros and build scripts are compiled for this machine, and do not ship.
  const linked = artifacts.filter(({ filenames }) => filenames[0].includes(WASM_TARGET));
  const crates = [...new Set(linked.map(({ manifest_path }) => dirname(manifest_path)))].filter(
    (crate) => crate !== at(),
  );
  mkdirSync(at("src/js/generated"), { recursive: true });
  for (const binary of binaries) {
    const name = basename(binary, ".wasm");
    const shipped = at("dist/assets", `${name}.wasm`);
    const glue = at("src/js/generated", name);
    const stamp = at(".cache/bindgen", name, "stamp");
    const times = [binary, bindgen, new URL(import.meta.url)].map((file) => statSync(file).mtimeMs);
    const inputs = `${times} ${manifest.version} ${process.env.OWNFACE_PROFILE}`;
    if ([shipped, `${glue}.js`, stamp].every(existsSync) && readFileSync(stamp, "utf8") === inputs) continue;
    const folder = at(".cache/bindgen", name);
    run(bindgen, [binary, folder]);
    const read = (file) => readFileSync(at(folder, file), "utf8");
    writeFileSync(`${glue}.js`, factory(read("bindings.js")));
    writeFileSync(`${glue}.d.ts`, factoryTypes(read("bindings.d.ts")));
    if (!names.length && /^(faces|codecs)/.test(name) && !process.env.OWNFACE_PROFILE)
      shrink(at(folder, "bindings_bg.wasm"));
    const code = withoutLocalPaths(readFileSync(at(folder, "bindings_bg.wasm")), crates);
    writeFileSync(shipped, Buffer.concat([code, customSection("ownface", manifest.version)]));
    writeFileSync(stamp, inputs);
  }
  return { files: binaries.map((binary) => basename(binary)), crates };
}

/** Takes 6% off. It is slow, so only the files that most pages download get it. */
function shrink(file) {
  const features = [
    "simd",
    "relaxed-simd",
    "bulk-memory",
    "sign-ext",
    "nontrapping-float-to-int",
    "reference-types",
    "multivalue",
  ];
  const flags = features.map((feature) => `--enable-${feature}`);
  // wasm-opt does not see `#[inline(never)]`, and a kernel that is inlined into its caller runs at half speed in Node 20.
  flags.push("-Os", "--one-caller-inline-max-function-size=100");
  run(process.execPath, [at("node_modules/binaryen/bin/wasm-opt"), ...flags, file, "-o", file]);
}

/**
 * A panic names its source file, by a path that holds the builder's home folder. That part is
 * overwritten in place. Asking rustc to remap it would take flags that differ from a plain
 * `cargo` command's, and each would then recompile what the other had built.
 */
function withoutLocalPaths(bytes, crates) {
  const standardLibrary = join(output("rustc", ["--print", "sysroot"]), "lib", "rustlib");
  for (const folder of new Set([...crates.map(dirname), standardLibrary])) {
    const path = Buffer.from(folder + sep);
    for (let start = bytes.indexOf(path); start >= 0; start = bytes.indexOf(path, start + path.length)) {
      bytes.fill("/", start, start + path.length);
    }
  }
  return bytes;
}

/** Each length takes one byte, so the two strings must be short and ASCII. */
const customSection = (name, text) =>
  Buffer.from([0, 1 + name.length + text.length, name.length, ...Buffer.from(name + text)]);

// wasm-bindgen's glue serves one instance for good. Inside a function it serves one for each call,
// so that memory can be given back and a trapped instance replaced.
const factory = (glue) => `export default function glue() {\n${glue}\nreturn wasm_bindgen;\n}\n`;

// Symbol.dispose would ask a newer `lib` of everyone who imports the package's types.
const factoryTypes = (types) => `${types.replaceAll("[Symbol.dispose](): void;", "")}
export type { wasm_bindgen as Wasm };
export default function glue(): typeof wasm_bindgen;
`;
