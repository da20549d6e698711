import { join } from "node:path";
import { OwnfaceError, toOwnfaceError } from "../error.js";
import { inNaturalOrder, isStray } from "../labels/paths.js";
import { notesOnUnused } from "./dataset.js";
import { filesUnder, isFolder, onFile } from "./files.js";
import { warn } from "./terminal.js";

/** The files named, with each folder replaced by the images under it. */
export async function imagesIn(paths: string[]): Promise<string[]> {
  const listings = paths.map(async (path) => {
    if (!isFolder(path)) return [path];
    const files = inNaturalOrder(await onFile("read", path, () => filesUnder(path)));
    notesOnUnused({ skipped: files.filter(isStray).map((file) => join(path, file)), unlabelled: [] }).forEach(warn);
    if (files.every(isStray)) throw new OwnfaceError("bad-image", `${path} holds no images.`);
    return files.filter((file) => !isStray(file)).map((file) => join(path, file));
  });
  return (await Promise.all(listings)).flat();
}

/** Runs a call on an image file, so that a failure to find its one face names the file, as a failure to read it does. */
export async function onImage<T>(path: string, call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    const { code } = toOwnfaceError(error);
    if (code === "no-face")
      throw new OwnfaceError(
        code,
        `${path}: No face was found. Use one with the whole face in good light, or lower --min-face.`,
      );
    if (code !== "multiple-faces") throw error;
    throw new OwnfaceError(code, `${path}: There are several faces of about one size. Use a photo of one person.`);
  }
}
