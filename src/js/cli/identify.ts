import type { Command } from "commander";
import { toOwnfaceError } from "../error.js";
import type { IdentifiedFace } from "../index.js";
import { decimalNumber } from "./arguments.js";
import { EXIT, fail } from "./exit.js";
import { addMinFace, type GalleryFlags, galleryCommand, openGallery } from "./gallery.js";
import { imagesIn } from "./images.js";
import { print, printJson } from "./terminal.js";

export function addIdentify(program: Command): void {
  addMinFace(galleryCommand(program, "identify"))
    .description("name every face in some photos; exits with 1 if nobody is named")
    .argument("<photos...>", "files or folders")
    .option("--false-match-rate <rate>", "for one comparison; tightened as the gallery grows", decimalNumber)
    .action(identify);
}

async function identify(paths: string[], flags: GalleryFlags): Promise<void> {
  const recognizer = await openGallery(flags);
  const results: { path: string; faces: IdentifiedFace[]; error?: string }[] = [];
  for (const path of await imagesIn(paths)) {
    try {
      const faces = await recognizer.identify(path);
      results.push({ path, faces });
      if (!flags.json) for (const line of faces.length ? faces.map(describe) : ["no face"]) print(`${path}: ${line}`);
    } catch (error) {
      // One bad file does not hold up the rest, but does decide the exit code.
      const { code, message } = toOwnfaceError(error);
      if (code !== "bad-image" && code !== "too-large") throw error;
      fail(error);
      results.push({ path, faces: [], error: message });
    }
  }
  if (flags.json) printJson(results);
  const isAnyNamed = results.some(({ faces }) => faces.some(({ name }) => name !== null));
  process.exitCode ??= isAnyNamed ? EXIT.success : EXIT.noMatch;
}

const REASONS: Record<string, string> = {
  stranger: "a stranger",
  ambiguous: "as near to two people",
  "seen-twice": "like a nearer face here",
};

/** Names are quoted, so that none can be mistaken for a stranger. */
function describe({ name, reason, box, distance, threshold }: IdentifiedFace): string {
  const [x, y, width, height] = [box.x, box.y, box.width, box.height].map(Math.round);
  const who = reason ? REASONS[reason] : JSON.stringify(name);
  return `${who}, ${width}x${height} at ${x},${y} (distance ${distance.toFixed(3)}, threshold ${threshold.toFixed(3)})`;
}
