// Runs every test, or the named kinds: `npm test -- node browser`.
import { existsSync, readdirSync } from "node:fs";
import { trainingPython } from "./lib/python.mjs";
import { bindgenTool, installPackages, WASM_TARGET } from "./lib/setup.mjs";
import { at, run, sharedFolder } from "./lib/shell.mjs";
import { pack } from "./lib/tarball.mjs";

function nodeTests(folder) {
  const files = readdirSync(at("tests", folder)).filter((file) => file.endsWith(".test.mjs"));
  const paths = files.map((file) => at("tests", folder, file));
  run(process.execPath, ["--test", "--test-reporter=spec", "--test-concurrency=2", ...paths]);
}

async function browserTests(folder) {
  const lack = (await import("./lib/browser.mjs")).lacking("chromium");
  if (lack && !process.env.CI) console.log(`Skipped: each of these tests ${lack}.`);
  else nodeTests(folder);
}

const kinds = {
  native() {
    // The tests that plain `cargo test` leaves out need the build, which is done, and one also the data.
    run("cargo", ["test", "--quiet"]);
    const skipped = existsSync(sharedFolder) ? [] : ["--skip", "real_embedders"];
    run("cargo", ["test", "--quiet", "--lib", "--", "--ignored", ...skipped]);
    if (skipped.length) console.log("Skipped: 1 test needs the data sets.");
  },
  wasm() {
    const runner = bindgenTool("test-runner", ["test-runner"]);
    const env = { ...process.env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: runner };
    run("cargo", ["test", "--lib", "--release", "--target", WASM_TARGET], { env });
  },
  train() {
    const python = trainingPython();
    if (python) run(python, ["-m", "unittest"], { cwd: at("train") });
    else console.log("Skipped: these need PyTorch. OWNFACE_PYTHON names an interpreter that has it.");
  },
  node: () => nodeTests("node"),
  browser: () => browserTests("browser"),
  packaging() {
    installPackages("tests/packaging/tools");
    pack();
    return browserTests("packaging");
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(kinds);
const unknown = chosen.find((kind) => !Object.hasOwn(kinds, kind));
if (unknown) throw new Error(`There are no "${unknown}" tests. Choose from: ${Object.keys(kinds).join(", ")}.`);

run(process.execPath, [at("scripts/build.mjs")]);
for (const kind of chosen) {
  console.log(`\n== ${kind} tests`);
  await kinds[kind]();
}
if (!existsSync(sharedFolder)) {
  console.log(`\nThe tests counted as skipped need the data sets. Set OWNFACE_DATA to their folder.`);
}
