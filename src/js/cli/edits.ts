// The commands that change the people of a gallery without reading a photo.
import { accessSync } from "node:fs";
import type { Command } from "commander";
import { describeError, OwnfaceError } from "../error.js";
import type { Recognizer } from "../index.js";
import { onFile } from "./files.js";
import { changeGallery, expectEnrolled, type GalleryFlags, galleryCommand } from "./gallery.js";
import { print, printJson } from "./terminal.js";

export function addEdits(program: Command): void {
  galleryCommand(program, "rename")
    .description("give a person another name")
    .argument("<name>", "the person")
    .argument("<new-name>", "a name that nobody in the gallery has")
    .action(async (name: string, newName: string, flags: GalleryFlags) => {
      await edit(flags, (faces) => faces.rename(name, newName));
      report(flags, { renamed: name, to: newName }, `${name} is now ${newName}.`);
    });

  galleryCommand(program, "merge")
    .description("join two names of one person")
    .argument("<into>", "the name that stays")
    .argument("<from>", "the name that goes")
    .action(async (into: string, from: string, flags: GalleryFlags) => {
      await edit(flags, (faces) => faces.merge(into, from));
      report(flags, { merged: from, into }, `${into} now has the samples of ${from}.`);
    });

  galleryCommand(program, "set-data")
    .description("keep data of your own with a person; `people --json` shows it")
    .argument("<name>", "the person")
    .argument("<json>", "any JSON value, or null for none")
    .action(async (name: string, json: string, flags: GalleryFlags) => {
      const data = parseData(json);
      await edit(flags, (faces) => faces.setData(name, data));
      report(flags, { name, data }, `${name} now has ${data === null ? "no" : "that"} data.`);
    });

  galleryCommand(program, "remove-sample")
    .description("remove one sample; a person goes with their last")
    .argument("<id>", "as `samples` lists it")
    .action(async (id: string, flags: GalleryFlags) => {
      await edit(flags, async (faces) => {
        if (await faces.removeSample(id)) return;
        throw new OwnfaceError("unknown-name", `There is no sample ${id}. \`ownface samples\` lists a person's.`);
      });
      report(flags, { removed: id }, `The sample ${id} is no longer in ${flags.gallery}.`);
    });

  galleryCommand(program, "forget")
    .description("remove a person from a gallery")
    .argument("<name>", "the person")
    .action(async (name: string, flags: GalleryFlags) => {
      await edit(flags, (faces) => expectEnrolled(faces, name).then(() => faces.forget(name)));
      report(flags, { forgotten: name }, `${name} is no longer in ${flags.gallery}.`);
    });
}

/** An edit never creates a gallery. */
async function edit(flags: GalleryFlags, change: (faces: Recognizer) => Promise<unknown>): Promise<void> {
  await onFile("read", flags.gallery, () => accessSync(flags.gallery));
  await changeGallery(flags, change);
}

const report = ({ json }: GalleryFlags, result: object, line: string) => (json ? printJson(result) : print(line));

function parseData(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    const message = `The data is not JSON (${describeError(error)}). Quote it for the shell, as in '{"room": 12}'.`;
    throw new OwnfaceError("bad-option", message);
  }
}
