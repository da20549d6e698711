import { accessSync } from "node:fs";
import type { Command } from "commander";
import { onFile } from "./files.js";
import { changeGallery, expectEnrolled, type GalleryFlags, galleryCommand } from "./gallery.js";
import { print, printJson } from "./terminal.js";

export function addForget(program: Command): void {
  galleryCommand(program, "forget")
    .description("remove a person from a gallery")
    .argument("<name>", "the person")
    .action(async (name: string, flags: GalleryFlags) => {
      await onFile("read", flags.gallery, () => accessSync(flags.gallery));
      await changeGallery(flags, (faces) => expectEnrolled(faces, name).then(() => faces.forget(name)));
      if (flags.json) printJson({ forgotten: name });
      else print(`${name} is no longer in ${flags.gallery}.`);
    });
}
