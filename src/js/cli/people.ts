import type { Command } from "commander";
import { type GalleryFlags, galleryCommand, openGallery } from "./gallery.js";
import { count, print, printJson } from "./terminal.js";

export function addPeople(program: Command): void {
  galleryCommand(program, "people")
    .description("list everyone in a gallery")
    .action(async (flags: GalleryFlags) => {
      const people = await (await openGallery(flags)).people();
      if (flags.json) printJson(people);
      else for (const { name, samples } of people) print(`${name}: ${count(samples, "photo")}`);
    });
}
