// Installs what a machine with only rustup and Node lacks.
import { existsSync, utimesSync } from "node:fs";
import { at, isStale, output, run } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** Installs the locked npm packages of a folder, unless they are there already. */
export function installPackages(folder) {
  const installed = at(folder, "node_modules/.package-lock.json");
  if (!isStale(installed, at(folder, "package-lock.json"))) return;
  // `npm pack --dry-run` and `npm install --global` hand their switches down to this npm.
  const switches = ["--ignore-scripts", "--no-save", "--include=dev", "--no-dry-run", "--no-global"];
  run("npm", ["install", ...switches], { cwd: at(folder), stdio: ["ignore", 2, 2] });
  utimesSync(installed, new Date(), new Date());
}

export function setUp() {
  installPackages(".");
  if (!existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]))) {
    run("rustup", ["target", "add", WASM_TARGET]);
  }
}

/** Builds one of the programs in scripts/bindgen and returns its path. */
export function bindgenTool(name, features = []) {
  const args = ["--profile", "tool", "--package", "bindgen-tools", "--bin", name, "--features", `${features}`];
  return cargoBuild(args)[0];
}

/** Runs `cargo build`, and returns its report on each crate and program that it made or found fresh. */
export function cargoArtifacts(args) {
  // Either variable would replace the flags in .cargo/config.toml, and so turn SIMD off.
  const { RUSTFLAGS: _plain, CARGO_ENCODED_RUSTFLAGS: _encoded, ...env } = process.env;
  return output("cargo", ["build", "--message-format", "json-render-diagnostics", ...args], { env })
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ reason }) => reason === "compiler-artifact");
}

/** Runs `cargo build` and returns the paths of the programs. */
export const cargoBuild = (args) => cargoArtifacts(args).flatMap(({ executable }) => executable ?? []);
