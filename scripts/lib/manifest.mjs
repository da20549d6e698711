import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { at } from "./shell.mjs";

/** The package.json in a folder. */
export const manifestOf = (folder) => JSON.parse(readFileSync(at(folder, "package.json"), "utf8"));

export const manifest = manifestOf(".");

/** The package's entry points, each of which is built from src/js/NAME.ts. */
export const entryNames = Object.values(manifest.exports).flatMap(({ node }) => (node ? basename(node, ".js") : []));
