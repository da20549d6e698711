// Folders for the demo's Lab, and the files that it saves.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { csvParse } from "d3-dsv";
import { pgm } from "./cli.mjs";

export const readCsv = (path) => csvParse(readFileSync(path, "utf8").slice(1));

/** Writes `[path, content]` entries beside the demo, grey pixels as PGM, and returns the folder. */
export function writeFolder(demo, name, entries) {
  const folder = join(demo.folder, name);
  for (const [path, content] of entries) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content.width ? pgm(content) : content);
  }
  return folder;
}

/** The text of the report that the Lab saves. */
export const savedReport = async (demo) => readFileSync(await demo.save(() => demo.press("Report as HTML")), "utf8");
