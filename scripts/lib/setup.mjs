// Installs what a machine with only rustup and Node lacks.
import { existsSync } from "node:fs";
import { at, isStale, output, run } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

export function setUp() {
  if (isStale(at("node_modules/.package-lock.json"), at("package.json"))) {
    run("npm", ["install", "--ignore-scripts", "--no-save", "--include=dev"]);
  }
  if (!existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]))) {
    run("rustup", ["target", "add", WASM_TARGET]);
  }
}

/** Builds one of the programs in scripts/bindgen and returns its path. */
export function bindgenTool(name, features = []) {
  const args = ["--profile", "tool", "--package", "bindgen-tools", "--bin", name, "--features", `${features}`];
  return cargoBuild(args)[0];
}

/** Runs `cargo build` and returns the paths of the programs that it made or found fresh. */
export function cargoBuild(args) {
  return output("cargo", ["build", "--message-format", "json-render-diagnostics", ...args])
    .split("\n")
    .map((line) => JSON.parse(line).executable)
    .filter(Boolean);
}
