import type { Command } from "commander";
import { decimalNumber } from "./arguments.js";
import { EXIT } from "./exit.js";
import { addMinFace, expectEnrolled, type GalleryFlags, galleryCommand, openGallery } from "./gallery.js";
import { onImage } from "./images.js";
import { print, printJson } from "./terminal.js";

export function addVerify(program: Command): void {
  addMinFace(galleryCommand(program, "verify"))
    .description("check that a photo shows an enrolled person; exits with 1 if not")
    .argument("<name>", "the person")
    .argument("<photo>", "a photo with one face")
    .option("--false-match-rate <rate>", "how often a stranger may match (default: 1e-4)", decimalNumber)
    .action(async (name: string, photo: string, flags: GalleryFlags) => {
      const faces = await openGallery(flags);
      await expectEnrolled(faces, name);
      const verdict = await onImage(photo, () => faces.verify(name, photo));
      const { match, distance, threshold } = verdict;
      if (flags.json) printJson(verdict);
      else
        print(`${match ? "match" : "no match"} (distance ${distance.toFixed(3)}, threshold ${threshold.toFixed(3)})`);
      process.exitCode = match ? EXIT.success : EXIT.noMatch;
    });
}
