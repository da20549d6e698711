// The packed package, which is what the packaging tests install.
import { readFileSync, writeFileSync } from "node:fs";
import { at, output } from "./shell.mjs";

const REPORT = at(".cache/packed.json");

/** Packs dist/ as it is. */
export const pack = () =>
  writeFileSync(REPORT, output("npm", ["pack", "--json", "--ignore-scripts", "--pack-destination", at(".cache")]));

/** The path of the tarball that `pack` last made, and of each file in it. */
export function packed() {
  const [{ filename, files }] = Object.values(JSON.parse(readFileSync(REPORT, "utf8")));
  return { tarball: at(".cache", filename), files: files.map(({ path }) => path) };
}
