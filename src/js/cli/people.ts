// The commands that list what a gallery holds.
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

  galleryCommand(program, "samples")
    .description("list a person's samples, oldest first")
    .argument("<name>", "the person")
    .action(async (name: string, flags: GalleryFlags) => {
      const samples = await (await openGallery(flags)).samples(name);
      if (flags.json) return printJson(samples.map(({ id, quality }) => ({ id, quality })));
      for (const { id, quality } of samples)
        print(`${id}  ${quality ? quality.flaws.join(", ") || "good" : "unknown quality"}`);
    });
}
