// Imports in src/js run one way. Type-only and dynamic imports count.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";
import { at } from "../../scripts/lib/shell.mjs";

const aliases = JSON.parse(readFileSync(at("package.json"), "utf8")).imports;
const files = readdirSync(at("src/js"), { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts") && !path.startsWith("generated/"));

/** The files that a specifier may mean: an alias has one for each platform. */
function targets(file, specifier) {
  if (specifier.startsWith(".")) return [posix.join(posix.dirname(file), specifier).replace(/\.js$/, ".ts")];
  const platforms = aliases[`${posix.dirname(specifier)}/*`] ?? {};
  return Object.values(platforms).map((path) => posix.relative("src/js", path.replace("*", posix.basename(specifier))));
}

const imports = files.flatMap((file) =>
  [...readFileSync(at("src/js", file), "utf8").matchAll(/\b(?:from|import)[\s(]+"([.#][^"]+)"/g)]
    .flatMap(([, specifier]) => targets(file, specifier))
    .map((target) => [file, target]),
);

/** At least one cycle from each knot of `[from, to]` edges, as "a > b > a". */
function cycles(edges) {
  const found = new Set();
  const finished = new Set();
  const visit = (node, trail) => {
    if (trail.includes(node)) found.add([...trail.slice(trail.indexOf(node)), node].join(" > "));
    if (trail.includes(node) || finished.has(node)) return;
    for (const [from, to] of edges) if (from === node && to !== node) visit(to, [...trail, node]);
    finished.add(node);
  };
  for (const [from] of edges) visit(from, []);
  return [...found];
}

test("the search sees every kind of import, and finds a cycle", () => {
  const seen = imports.map((edge) => edge.join(" > "));
  for (const edge of [
    "pixels/shrink.ts > pixels/types.ts",
    "cli/evaluate.ts > cli/comparison.ts",
    "input/pixels.ts > readers/node/decode.ts",
    "input/pixels.ts > readers/browser/decode.ts",
  ]) {
    assert.ok(seen.includes(edge), edge);
  }
  assert.deepEqual(cycles(["ab", "bc", "cd", "db", "ad"].map((edge) => [...edge])), ["b > c > d > b"]);
});

test("no file imports itself by way of others", () => {
  assert.deepEqual(cycles(imports), []);
});

test("no folder imports itself by way of others", () => {
  // A file at the top stands for itself.
  assert.deepEqual(cycles(imports.map((edge) => edge.map((path) => path.split("/")[0]))), []);
});
