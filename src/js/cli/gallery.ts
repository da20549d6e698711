// The gallery file that most commands work on.
import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { naming, OwnfaceError, toOwnfaceError } from "../error.js";
import type { Recognizer, RecognizerOptions } from "../index.js";
import { decimalNumber } from "./arguments.js";
import { onFile, readBytes } from "./files.js";
import { removeLeftovers, saveIfUnchanged } from "./gallery-file.js";
import { askPassphrase, givenPassphrase, PASSPHRASE_VARIABLE } from "./passphrase.js";
import { openRecognizer, sface, USUAL_SFACE } from "./recognizer.js";
import { expectWritable } from "./replace-file.js";

export interface GalleryFlags
  extends Pick<RecognizerOptions, "method" | "classifier" | "keepPictures" | "falseMatchRate" | "minFace"> {
  gallery: string;
  passphraseFile?: string;
  plain?: boolean;
  model?: string;
  weights?: string;
  json?: boolean;
}

/** Adds a command that works on a gallery file. */
export const galleryCommand = (program: Command, name: string): Command =>
  program
    .command(name)
    .hook("preAction", async (command) => {
      const { gallery, dryRun } = command.opts();
      if (!dryRun) await removeLeftovers(gallery);
    })
    .option("-g, --gallery <file>", "the gallery", "gallery.ownface")
    .option("--passphrase-file <file>", `holds its passphrase (default: $${PASSPHRASE_VARIABLE}, or ask)`)
    .option("--model <file>", `the SFace model, for a gallery that uses it (default: ${USUAL_SFACE})`)
    .option("--weights <file>", "your own fisher-lbp weights, for a gallery that uses them")
    .option("--json", "print the result as JSON");

/** For a command that may create the gallery. */
export const addNewGalleryFlags = (command: Command): Command =>
  command
    .option("--method <name>", "for a new gallery: neural (default), fisher-lbp, lbph, eigenfaces or fisherfaces")
    .option("--classifier <name>", "for a new gallery: nearest (default), svm or forest")
    .option("--keep-pictures", "also keep each sample's aligned crop, so that `import` can move it to another model")
    .addOption(new Option("--plain", "do not encrypt a new gallery").conflicts("passphraseFile"));

export const addMinFace = (command: Command): Command =>
  command.option("--min-face <share>", "the smallest face, as a share of the long side (default: 0.05)", decimalNumber);

/** Refuses a name that is not in the gallery. */
export async function expectEnrolled(faces: Recognizer, name: string): Promise<void> {
  if ((await faces.names()).includes(name.normalize())) return;
  throw new OwnfaceError(
    "unknown-name",
    `Nobody is enrolled as ${JSON.stringify(name)}. \`ownface people\` lists who is.`,
  );
}

/** Opens it, asking for the passphrase and looking for SFace only if it turns out to need them. */
async function open(
  flags: GalleryFlags,
  gallery: Uint8Array | undefined,
  passphrase: string | undefined,
): Promise<{ faces: Recognizer; passphrase: string | undefined }> {
  const { method, classifier, keepPictures, falseMatchRate, minFace, weights } = flags;
  if (weights && flags.model) throw new OwnfaceError("bad-option", "Give --model or --weights, not both.");
  const model = weights ? { preset: "fisher-lbp" as const, source: weights } : sface(flags.model);
  const options = { method, classifier, keepPictures, falseMatchRate, minFace, model };
  try {
    const faces = await naming(flags.gallery, () =>
      openRecognizer({ ...options, ...(gallery && { gallery, passphrase }) }),
    );
    return { faces, passphrase };
  } catch (error) {
    const { code, message } = toOwnfaceError(error);
    if (code === "wrong-key" && passphrase === undefined) {
      return open(flags, gallery, await askPassphrase(flags.gallery, false));
    }
    if (code !== "bad-model" || !gallery || model) throw error;
    const lacking = new OwnfaceError(code, `${message} Here, that is --model or --weights.`);
    if (!existsSync(USUAL_SFACE) || !message.includes('"sface"')) throw lacking;
    return open({ ...flags, model: USUAL_SFACE }, gallery, passphrase);
  }
}

const readIfPresent = async (path: string) => (existsSync(path) ? readBytes(path) : undefined);

export async function openGallery(flags: GalleryFlags): Promise<Recognizer> {
  return (await open(flags, await readBytes(flags.gallery), await givenPassphrase(flags.passphraseFile))).faces;
}

/**
 * Opens or creates the gallery, applies `change` and saves it. If another process saved in the
 * meantime, it starts again from that file, so that neither change is lost.
 */
export async function changeGallery<T>(flags: GalleryFlags, change: (faces: Recognizer) => Promise<T>): Promise<T> {
  await onFile("write", flags.gallery, () => expectWritable(flags.gallery));
  let passphrase = flags.plain ? undefined : await givenPassphrase(flags.passphraseFile);
  for (;;) {
    const before = await readIfPresent(flags.gallery);
    if (!before && !flags.plain) passphrase ??= await askPassphrase(flags.gallery, true);
    const opened = await open(flags, before, passphrase);
    passphrase = opened.passphrase;
    const result = await change(opened.faces);
    const after = await opened.faces.save(passphrase === undefined ? { plain: true } : { passphrase });
    await opened.faces.dispose();
    if (await saveIfUnchanged(flags.gallery, before, after)) return result;
  }
}
