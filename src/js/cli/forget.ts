import { accessSync } from "node:fs";
import type { Command } from "commander";
import { OwnfaceError } from "../error.js";
import { onFile } from "./files.js";
import { changeGallery, type GalleryFlags, galleryCommand } from "./gallery.js";
import { print, printJson } from "./terminal.js";

export function addForget(program: Command): void {
  galleryCommand(program, "forget")
    .description("remove a person from a gallery")
    .argument("<name>", "the person")
    .action(async (name: string, flags: GalleryFlags) => {
      await onFile("read", flags.gallery, () => accessSync(flags.gallery));
      await changeGallery(flags, async (faces) => {
        if (await faces.forget(name)) return;
        const message = `Nobody is enrolled as ${JSON.stringify(name)}. \`ownface people\` lists the names.`;
        throw new OwnfaceError("unknown-name", message);
      });
      if (flags.json) printJson({ forgotten: name });
      else print(`${name} is no longer in ${flags.gallery}.`);
    });
}
