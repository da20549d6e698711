import { realpathSync } from "node:fs";
import { extname } from "node:path";
import type { Command } from "commander";
import { OwnfaceError } from "../error.js";
import { contactSheet, type Member } from "./contact-sheet.js";
import { PRIVATE, writeAtomically } from "./files.js";
import { imagesIn } from "./images.js";
import { addLibraryFlags, type Face, facesIn, type LibraryFlags, openForLibrary } from "./library.js";
import { count, printJson, warn, withProgress } from "./terminal.js";

/** Only these are written, so that a slip cannot replace a photo. */
const FORMATS: Record<string, (groups: Member[][], file: string) => Promise<string> | string> = {
  ".json": (groups) => `${JSON.stringify(groups, null, 2)}\n`,
  ".csv": async (groups) =>
    (await import("../report/csv.js")).toCsv([
      ["group", "path", "x", "y", "width", "height"],
      ...groups.flatMap((members, index) =>
        members.map(({ path, box }) => [index + 1, path, box.x, box.y, box.width, box.height]),
      ),
    ]),
  ".html": contactSheet,
};

export function addGroup(program: Command): void {
  addLibraryFlags(program.command("group"))
    .description("sort the faces in some photos by person")
    .argument("<photos...>", "files or folders")
    .option(
      "-o, --output <file>",
      "write a .json or .csv list, or a .html contact sheet; may be repeated (default: print JSON)",
      (file, earlier: string[] = []) => [...earlier, file],
    )
    .action(group);
}

function identity(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

async function group(given: string[], flags: LibraryFlags & { output?: string[] }): Promise<void> {
  const outputs = (flags.output ?? []).map((file) => {
    const format = FORMATS[extname(file).toLowerCase()];
    if (!format) throw new OwnfaceError("bad-option", `${file} must end in .json, .csv or .html.`);
    return { file, format };
  });
  // A photo that is named twice would make a group with itself.
  const paths = [...new Map((await imagesIn(given)).map((path) => [identity(path), path])).values()];
  const recognizer = await openForLibrary(flags);
  const photos = await facesIn(recognizer, paths, flags);
  const places = await withProgress((onProgress) => recognizer.group(photos, { onProgress }));
  const groups = places.map((members) =>
    members.map(({ photo, face }) => {
      const { x, y, width, height } = ((photos[photo] as Face[])[face] as Face).box;
      const box = { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
      return { path: paths[photo] as string, box };
    }),
  );
  for (const { file, format } of outputs) await writeAtomically(file, await format(groups, file), PRIVATE);
  if (!outputs.length) printJson(groups);
  warn(`${count(groups.flat().length, "face")} in ${count(paths.length, "photo")}: ${count(groups.length, "group")}.`);
}
