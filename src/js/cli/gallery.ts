// The gallery file that enroll, identify, verify, people and forget share.
import { existsSync } from "node:fs";
import type { Command } from "commander";
import { naming, OwnfaceError, toOwnfaceError } from "../error.js";
import type { Recognizer, RecognizerOptions } from "../index.js";
import { decimalNumber } from "./arguments.js";
import { onFile, readBytes } from "./files.js";
import { removeLeftovers, saveIfUnchanged } from "./gallery-file.js";
import { askPassphrase, givenPassphrase, PASSPHRASE_VARIABLE } from "./passphrase.js";
import { openRecognizer, sface } from "./recognizer.js";
import { expectWritable } from "./replace-file.js";

export interface GalleryFlags extends Pick<RecognizerOptions, "method" | "classifier" | "falseMatchRate" | "minFace"> {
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
    .option("--model <file>", "the SFace model, for a neural gallery")
    .option("--weights <file>", "your own fisher-lbp weights, for a gallery that uses them")
    .option("--json", "print the result as JSON");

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

async function open(flags: GalleryFlags, gallery: Uint8Array | undefined, passphrase: string | undefined) {
  const { method, classifier, falseMatchRate, minFace, weights } = flags;
  if (weights && flags.model) throw new OwnfaceError("bad-option", "Give --model or --weights, not both.");
  const ownWeights = weights ? { preset: "fisher-lbp" as const, source: weights } : undefined;
  const model = flags.model || method === "neural" ? sface(flags.model) : ownWeights;
  const create = (passphrase: string | undefined) => {
    const saved = gallery && { gallery, passphrase };
    return naming(flags.gallery, () =>
      openRecognizer({ method, classifier, falseMatchRate, minFace, model, ...saved }),
    );
  };
  try {
    return { faces: await create(passphrase), passphrase };
  } catch (error) {
    const { code, message } = toOwnfaceError(error);
    if (code === "bad-model" && gallery && !model) throw new OwnfaceError(code, `${message} Here, that is --model.`);
    if (passphrase !== undefined || code !== "wrong-key") throw error;
    const typed = await askPassphrase(flags.gallery, false);
    return { faces: await create(typed), passphrase: typed };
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
