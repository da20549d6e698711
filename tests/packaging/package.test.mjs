import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { test } from "node:test";
import { at } from "../../scripts/lib/shell.mjs";
import { needsData } from "../support/data.mjs";
import { installApp, tool, WORKS } from "../support/installed.mjs";

const app = installApp();
const read = (file, encoding = "utf8") => readFileSync(app.path("node_modules/ownface", file), encoding);
const manifest = JSON.parse(read("package.json"));
const LICENSES = "dist/assets/THIRD-PARTY-LICENSES.txt";

test("it enrols and verifies in Node", needsData, async () => {
  assert.deepEqual(JSON.parse(await app.node("src/server.js")), WORKS);
});

test("npx finds its command", () => {
  const options = { ...app.options, encoding: "utf8", shell: process.platform === "win32" };
  assert.equal(execFileSync("npx", ["--no", "--", "ownface", "--version"], options).trim(), manifest.version);
});

test("importing either build on a server loads nothing and starts nothing", async () => {
  const entries = Object.values(manifest.exports).filter((entry) => entry.node);
  const paths = entries.flatMap((entry) => [entry.node, entry.default]).map((path) => `./node_modules/ownface/${path}`);
  const script = `
    for (const name of ["fetch", "WebAssembly", "Worker", "indexedDB", "localStorage"]) {
      Object.defineProperty(globalThis, name, { get() { throw new Error(name + " was used"); } });
    }
    for (const path of ${JSON.stringify(paths)}) console.log(Object.keys(await import(path)).length > 0);`;
  assert.equal(await app.node("--input-type=module", "--eval", script), "true\n".repeat(paths.length));
});

test("it has no dependency, no install script and no file that nothing uses", () => {
  for (const script of ["preinstall", "install", "postinstall", "prepare"])
    assert.equal(manifest.scripts[script], undefined);
  assert.equal(manifest.dependencies, undefined);
  const outsideDist = app.files.filter((file) => !file.startsWith("dist/"));
  assert.deepEqual(outsideDist.sort(), ["LICENSE-APACHE", "LICENSE-MIT", "README.md", "package.json"]);
  const code = app.files
    .filter((file) => file.endsWith(".js"))
    .map((file) => read(file))
    .join();
  const assets = app.files.filter((file) => file.startsWith("dist/assets/"));
  assert.deepEqual(
    assets.filter((file) => !code.includes(`../assets/${basename(file)}`)),
    [LICENSES],
  );
});

test("no file names a folder of the machine that built it", () => {
  const folders = [at(), process.env.CARGO_HOME ?? join(homedir(), ".cargo"), join(homedir(), ".rustup")];
  const leaks = app.files.filter((file) => folders.some((folder) => read(file, null).includes(join(folder, "/"))));
  assert.deepEqual(leaks, []);
});

test("each crate and npm package whose name shows in the shipped code has its licence listed", () => {
  const licenses = read(LICENSES);
  const named = (extension, pattern) =>
    app.files.filter((file) => file.endsWith(extension)).flatMap((file) => [...read(file).matchAll(pattern)]);
  const crates = named(".wasm", /[/\\]([a-z][\w-]*?)-\d+\.\d+\.\d+[/\\]src/g);
  const packages = named(".js", /^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)/gm);
  assert.ok(crates.length && packages.length);
  const names = new Set([...crates, ...packages].map(([, name]) => name));
  assert.deepEqual(
    [...names].filter((name) => !licenses.includes(`${name} `)),
    [],
  );
  assert.match(licenses, /face-mesh\.tflite: by Google.*Apache License\s+Version 2\.0/s);
});

test("publint and are-the-types-wrong find nothing", async () => {
  assert.match(await app.node(tool("publint/src/cli.js"), "--strict", app.tarball), /All good/);
  await app.node(tool("@arethetypeswrong/cli/dist/index.js"), app.tarball, "--profile", "esm-only");
});

const HOSTS = {
  page: ["--lib", "es2022,dom", "--module", "esnext", "--moduleResolution", "bundler"],
  worker: ["--lib", "es2022,webworker", "--module", "esnext", "--moduleResolution", "bundler"],
  server: ["--lib", "es2022", "--module", "node16", "--types", "node", "--typeRoots", at("node_modules/@types")],
};
cpSync(at("tests/packaging/types"), app.path("types"), { recursive: true });

for (const [host, options] of Object.entries(HOSTS)) {
  test(`its types compile for a ${host}, under TypeScript 5 and 7`, async () => {
    const strict = [
      "--noEmit",
      "--strict",
      "--exactOptionalPropertyTypes",
      "--target",
      "es2022",
      "--skipDefaultLibCheck",
    ];
    for (const compiler of [tool("typescript/bin/tsc"), at("node_modules/typescript/bin/tsc")]) {
      await app.node(compiler, ...strict, ...options, "types/anywhere.ts", `types/${host}.ts`);
    }
  });
}
