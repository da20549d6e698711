import { type Command, Option } from "commander";
import { OwnfaceError, toOwnfaceError } from "../error.js";
import type { Enrolled, Recognizer } from "../index.js";
import type { OnProgress } from "../progress.js";
import { notesOnUnused, readDataSet } from "./dataset.js";
import { addMinFace, changeGallery, type GalleryFlags, galleryCommand } from "./gallery.js";
import { imagesIn, onImage } from "./images.js";
import { count, print, printJson, warn, withProgress } from "./terminal.js";

interface EnrollFlags extends GalleryFlags {
  from?: string;
  skipUnusable?: boolean;
}

type Photo = { label: string; path: string };

const ONE_PHOTOS_FAULT = ["bad-image", "no-face", "multiple-faces"];

export function addEnroll(program: Command): void {
  addMinFace(galleryCommand(program, "enroll"))
    .description("add photos of a person to a gallery, all or none")
    .argument("[name]", "the person")
    .argument("[photos...]", "files or folders, with one face in each photo")
    .option("--from <data>", "enrol everyone in a folder or list, as laid out for evaluate")
    .option("--skip-unusable", "name and pass over a photo that is unreadable or has no single face")
    .addOption(
      new Option("--method <name>", "for a new gallery (default: fisher-lbp)").choices([
        "fisher-lbp",
        "lbph",
        "eigenfaces",
        "fisherfaces",
        "neural",
      ]),
    )
    .addOption(new Option("--classifier <name>", "for a new gallery").choices(["nearest", "svm", "forest"]))
    .addOption(new Option("--plain", "do not encrypt a new gallery").conflicts("passphraseFile"))
    .action(enroll);
}

async function enroll(name: string | undefined, paths: string[], flags: EnrollFlags): Promise<void> {
  const photos = await gather(name, paths, flags.from);
  const { people, warnings } = await changeGallery(flags, (faces) =>
    withProgress((onProgress) => addAll(faces, photos, flags, onProgress)),
  );
  warnings.forEach(warn);
  if (flags.json) return printJson({ people, warnings });
  for (const { name, added, total } of people) print(`${name}: ${count(added, "photo")} added, ${total} in all.`);
}

async function gather(name: string | undefined, paths: string[], from: string | undefined): Promise<Photo[]> {
  if (from !== undefined && name === undefined) {
    const data = await readDataSet(from, { onePerson: true });
    notesOnUnused(data).forEach(warn);
    return data.samples;
  }
  if (from !== undefined || name === undefined || paths.length === 0) {
    throw new OwnfaceError("bad-option", "Give either a name and its photos, or --from. Add --help for usage.");
  }
  return (await imagesIn(paths)).map((path) => ({ label: name, path }));
}

async function addAll(faces: Recognizer, photos: Photo[], { skipUnusable }: EnrollFlags, onProgress: OnProgress) {
  const people = new Map<string, Omit<Enrolled, "samples">>();
  const warnings: string[] = [];
  for (const [done, { label, path }] of photos.entries()) {
    onProgress({ stage: "photos", done, total: photos.length });
    try {
      const { name, added, total, samples } = await onImage(path, () => faces.enroll(label, path));
      people.set(name, { name, added: added + (people.get(name)?.added ?? 0), total });
      warnings.push(...samples.flatMap(doubts).map((doubt) => `${path}: ${doubt}.`));
    } catch (error) {
      const { code, message } = toOwnfaceError(error);
      if (!ONE_PHOTOS_FAULT.includes(code)) throw error;
      if (!skipUnusable) throw new OwnfaceError(code, `${message} Nothing was enrolled; --skip-unusable would go on.`);
      warnings.push(`Left out ${message}`);
    }
  }
  if (people.size === 0) throw new OwnfaceError("no-face", `None of the photos could be used. ${warnings[0]}`);
  return { people: [...people.values()], warnings };
}

const doubts = ({ quality, enrolledAs, unlikeTheRest }: Enrolled["samples"][number]): string[] => [
  ...(quality.flaws.length ? [`a poor sample (${quality.flaws.join(", ")})`] : []),
  ...(enrolledAs == null ? [] : [`this face is already enrolled as ${enrolledAs}`]),
  ...(unlikeTheRest ? ["it does not look like this person's other photos"] : []),
];
