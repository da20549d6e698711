import type { Command } from "commander";
import { OwnfaceError, toOwnfaceError } from "../error.js";
import { EXIT } from "./exit.js";
import { isFolder } from "./files.js";
import { imagesIn, onImage } from "./images.js";
import { addLibraryFlags, facesIn, type LibraryFlags, openForLibrary } from "./library.js";
import { print, printJson } from "./terminal.js";

const WANTED = "wanted";

export function addFind(program: Command): void {
  addLibraryFlags(program.command("find"))
    .description("print the photos in a folder that show one person; exits with 1 if there are none")
    .usage("[options] <examples...> <folder>")
    .argument("<paths...>", "one or more photos of the person alone, and last the folder to search")
    .option("--json", "print the paths with each face's box and distance")
    .action(find);
}

async function find(given: string[], flags: LibraryFlags & { json?: boolean }): Promise<void> {
  const folder = given.at(-1) as string;
  if (given.length < 2 || !isFolder(folder)) {
    throw new OwnfaceError("bad-option", "Give photos of the person and then a folder: ownface find ada.jpg photos/");
  }
  const [recognizer, paths] = [await openForLibrary(flags), await imagesIn([folder])];
  for (const path of await imagesIn(given.slice(0, -1))) {
    await onImage(path, () => recognizer.enroll(WANTED, path)).catch((error) => {
      if (toOwnfaceError(error).code !== "mixed-people") throw error;
      throw new OwnfaceError("mixed-people", `${path} shows another person than the examples before it. Leave it out.`);
    });
  }
  const found = [];
  for (const [index, faces] of (await facesIn(recognizer, paths, flags)).entries()) {
    const face = faces.length ? (await recognizer.identify(faces)).find(({ name }) => name !== null) : undefined;
    if (face) found.push({ path: paths[index] as string, box: face.box, distance: face.distance });
  }
  if (flags.json) printJson(found);
  else for (const { path } of found) print(path);
  process.exitCode ??= found.length ? EXIT.success : EXIT.noMatch;
}
