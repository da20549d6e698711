// Runs every benchmark, or the named ones: `npm run bench -- classic`.
import { existsSync, readdirSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { at, run, sharedFolder } from "./lib/shell.mjs";

if (!existsSync(sharedFolder)) throw new Error("The benchmarks need the data sets. Set OWNFACE_DATA to their folder.");
const all = readdirSync(at("benches")).filter((file) => file.endsWith(".mjs"));
const names = process.argv.length > 2 ? process.argv.slice(2) : all.map((file) => basename(file, ".mjs"));

run(process.execPath, [at("scripts/build.mjs")]);
console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
for (const name of names) run(process.execPath, [at("benches", `${name}.mjs`)]);
