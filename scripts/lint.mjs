// Formatters, linters and the type checker. The types come from a build, so it builds first.
import { existsSync } from "node:fs";
import { WASM_TARGET } from "./lib/setup.mjs";
import { at, run } from "./lib/shell.mjs";

const npmTool = (path, ...args) => run(process.execPath, [at("node_modules", path), ...args]);
const clippy = (...args) => run("cargo", ["clippy", "--quiet", "--all-targets", ...args, "--", "-D", "warnings"]);

run(process.execPath, [at("scripts/build.mjs")]);
run("cargo", ["fmt", "--all", "--check"]);
clippy("--workspace", "--features", "bindgen-tools/test-runner");
clippy("--target", WASM_TARGET, "--features", "wasm");
npmTool("@biomejs/biome/bin/biome", "ci", "--error-on-warnings");
npmTool("typescript/bin/tsc");
npmTool("typescript/bin/tsc", "--customConditions", "node");
if (existsSync(at("www/tsconfig.json"))) npmTool("typescript/bin/tsc", "--project", "www");
