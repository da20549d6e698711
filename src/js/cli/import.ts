import { type Command, InvalidArgumentError, Option } from "commander";
import { naming, OwnfaceError, toOwnfaceError } from "../error.js";
import { readBytes } from "./files.js";
import { addNewGalleryFlags, changeGallery, type GalleryFlags, galleryCommand } from "./gallery.js";
import { askPassphrase, givenPassphrase } from "./passphrase.js";
import { count, print, printJson, withProgress } from "./terminal.js";

interface ImportFlags extends GalleryFlags {
  sourcePassphraseFile?: string;
  sourcePlain?: boolean;
  rename?: Record<string, string>;
  force?: boolean;
}

export function addImport(program: Command): void {
  addNewGalleryFlags(galleryCommand(program, "import"))
    .description("add the people of another gallery; one that kept its pictures may be another model's")
    .argument("<source>", "the other gallery")
    .option("--source-passphrase-file <file>", "holds its passphrase (default: that of the gallery, or ask)")
    .addOption(new Option("--source-plain", "it is not encrypted").conflicts("sourcePassphraseFile"))
    .option("--rename <old=new>", "import a person under another name, which is taken to be right", addRename)
    .option("--force", "take every name to be right")
    .action(importGallery);
}

function addRename(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [name, newName, ...more] = text.split("=");
  if (!name || !newName || more.length) throw new InvalidArgumentError("Write it as Ann=Annie, with one equals sign.");
  return { ...earlier, [name]: newName };
}

async function importGallery(source: string, flags: ImportFlags): Promise<void> {
  const { sourcePassphraseFile, sourcePlain, rename, force } = flags;
  const bytes = await readBytes(source);
  const given = sourcePlain ? undefined : await givenPassphrase(sourcePassphraseFile ?? flags.passphraseFile);
  const added = await changeGallery(flags, async (faces) => {
    const before = await faces.people();
    const withSecret = (passphrase: string | undefined) =>
      withProgress((onProgress) =>
        naming(source, () => faces.import(bytes, { passphrase, rename, force, onProgress })),
      );
    await withSecret(given)
      .catch(async (error) => {
        if (given !== undefined || sourcePlain || toOwnfaceError(error).code !== "wrong-key") throw error;
        return withSecret(await askPassphrase(source, false));
      })
      .catch(inFlagsTerms);
    const after = await faces.people();
    const samples = (people: typeof after) => people.reduce((sum, person) => sum + person.samples, 0);
    return { people: after.length - before.length, samples: samples(after) - samples(before) };
  });
  if (flags.json) printJson({ added });
  else print(`Added ${count(added.samples, "sample")}, and ${count(added.people, "new name")}, to ${flags.gallery}.`);
}

function inFlagsTerms(error: unknown): never {
  const { clashes } = error instanceof OwnfaceError ? error : { clashes: undefined };
  if (!clashes) throw error;
  const told = clashes.map(({ name, enrolledAs }) =>
    enrolledAs === null
      ? `${JSON.stringify(name)} does not match the one here`
      : `${JSON.stringify(name)} is enrolled here as ${JSON.stringify(enrolledAs)}`,
  );
  const fix = "Settle each with --rename old=new, or add --force to import them as they are.";
  throw new OwnfaceError("clash", `Nothing was imported: ${told.join("; ")}. ${fix}`);
}
