// What `find` and `group` share: the faces of every photo in some folders.
import type { Command } from "commander";
import type { DescribedFace, Recognizer } from "../index.js";
import { decimalNumber, wholeNumber } from "./arguments.js";
import { fail } from "./exit.js";
import { FaceCache } from "./face-cache.js";
import { openRecognizer, sface } from "./recognizer.js";
import { withProgress } from "./terminal.js";

export interface LibraryFlags {
  model?: string;
  detector?: string;
  minFace?: number;
  falseMatchRate?: number;
  workers?: number;
  cache?: string;
}

export type Face = Pick<DescribedFace, "box" | "template">;

export const addLibraryFlags = (command: Command): Command =>
  command
    .option("--model <file>", "use SFace, from `ownface model sface`")
    .option("--detector <file>", "find smaller faces with YuNet, from `ownface model yunet`")
    .option(
      "--min-face <share>",
      "the smallest face, as a share of the long side (default: 0.05, or 0.02)",
      decimalNumber,
    )
    .option("--false-match-rate <rate>", "how often two strangers may match (default: 1e-4)", decimalNumber)
    .option("--workers <count>", "the photos to work on at once (default: one for each core)", wholeNumber)
    .option(
      "--cache <file>",
      "keep the descriptors there for the next run; they are biometric data, and not encrypted",
    );

export const openForLibrary = ({ model, detector, minFace, falseMatchRate, workers }: LibraryFlags) =>
  openRecognizer({
    model: sface(model),
    detector: detector === undefined ? undefined : { preset: "yunet", source: detector },
    minFace,
    falseMatchRate,
    workers,
  });

/** Each path's faces. A bad file has none: it does not hold up the rest, but does decide the exit code. */
export async function facesIn(recognizer: Recognizer, paths: string[], flags: LibraryFlags): Promise<Face[][]> {
  const settings = [recognizer.modelId, flags.detector !== undefined, flags.minFace];
  const cache = flags.cache === undefined ? undefined : await FaceCache.open<Face[]>(flags.cache, settings);
  const photos = paths.map((path) => cache?.get(path));
  const missing = [...paths.entries()].filter(([index]) => !photos[index]);
  await withProgress(async (onProgress) => {
    const files = missing.map(([, path]) => path);
    for await (const { index, faces, error } of recognizer.describeAll(files, { onProgress })) {
      const [place, path] = missing[index] as [number, string];
      if (error) fail(error);
      else {
        photos[place] = faces.map(({ box, template }) => ({ box, template }));
        await cache?.add(path, photos[place]);
      }
    }
  });
  return photos.map((faces) => faces ?? []);
}
