// Formatters, linters, the type checker, and a trial packing of the crate.
// The types come from a build, so it builds first.
import { existsSync } from "node:fs";
import { pythonWith, trainingPython } from "./lib/python.mjs";
import { WASM_TARGET } from "./lib/setup.mjs";
import { at, run } from "./lib/shell.mjs";

const npmTool = (path, ...args) => run(process.execPath, [at("node_modules", path), ...args]);
const clippy = (...args) => run("cargo", ["clippy", "--quiet", "--all-targets", ...args, "--", "-D", "warnings"]);

run(process.execPath, [at("scripts/build.mjs")]);
run("cargo", ["fmt", "--all", "--check"]);
clippy("--workspace", "--features", "bindgen-tools/test-runner");
clippy("--target", WASM_TARGET, "--features", "wasm");
run("cargo", ["doc", "--quiet", "--lib", "--no-deps"], { env: { ...process.env, RUSTDOCFLAGS: "-D warnings" } });
run("cargo", ["package", "--quiet", "--allow-dirty", "--config", "profile.dev.opt-level=0"]);
npmTool("@biomejs/biome/bin/biome", "ci", "--error-on-warnings");
npmTool("typescript/bin/tsc");
npmTool("typescript/bin/tsc", "--customConditions", "node");
if (existsSync(at("www/tsconfig.json"))) npmTool("typescript/bin/tsc", "--project", "www");

// mypy parses PyTorch's types with its own interpreter, which must therefore be of the same version.
const withTorch = trainingPython();
const python = pythonWith(withTorch ? "linters-torch" : "linters", ["ruff==0.16.9", "mypy==1.20.0"], withTorch);
run(python, ["-m", "ruff", "check", "--quiet"]);
run(python, ["-m", "ruff", "format", "--check", "--quiet"]);
run(python, ["-m", "mypy", ...(withTorch ? ["--python-executable", withTorch] : [])]);
