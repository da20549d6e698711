import type { Command } from "commander";
import { OwnfaceError, toOwnfaceError } from "../error.js";
import type { Enrolled, Recognizer } from "../index.js";
import type { OnProgress } from "../progress.js";
import { addDataFlags, type DataFlags } from "./data-flags.js";
import { notesOnUnused, readDataSet } from "./dataset.js";
import { addMinFace, addNewGalleryFlags, changeGallery, type GalleryFlags, galleryCommand } from "./gallery.js";
import { imagesIn, onImage } from "./images.js";
import { count, print, printJson, warn, withProgress } from "./terminal.js";

interface EnrollFlags extends GalleryFlags, DataFlags {
  dryRun?: boolean;
  force?: boolean;
  from?: string;
  skipUnusable?: boolean;
}

type Photo = { label: string; path: string };
type Person = { name: string; photos: number };

const PREVIEWED_PEOPLE = 10;
const ONE_PHOTOS_FAULT = ["bad-image", "no-face", "multiple-faces"];

export function addEnroll(program: Command): void {
  addNewGalleryFlags(addDataFlags(addMinFace(galleryCommand(program, "enroll"))))
    .description("add photos of a person to a gallery, all or none")
    .argument("[name]", "the person")
    .argument("[photos...]", "files or folders, with one face in each photo")
    .option("--from <data>", "enrol everyone in a folder or list, as laid out for evaluate")
    .option("--dry-run", "list the people that would be enrolled, without opening a photo or the gallery")
    .option("--skip-unusable", "name and pass over a photo that is unreadable or has no single face")
    .option("--force", "take each person's photos to be of them, however they look")
    .action(enroll);
}

async function enroll(name: string | undefined, paths: string[], flags: EnrollFlags): Promise<void> {
  const photos = await gather(name, paths, flags);
  if (flags.dryRun) {
    const people = headcount(photos);
    if (flags.json) return printJson({ people });
    for (const person of people) print(describePerson(person));
    return;
  }
  const { people, warnings } = await changeGallery(flags, (faces) =>
    withProgress((onProgress) => addAll(faces, photos, flags, onProgress)),
  );
  warnings.forEach(warn);
  if (flags.json) return printJson({ people, warnings });
  for (const { name, added, total } of people) print(`${name}: ${count(added, "photo")} added, ${total} in all.`);
}

async function gather(name: string | undefined, paths: string[], flags: EnrollFlags): Promise<Photo[]> {
  const { from, layout, labelColumn } = flags;
  if (from !== undefined && name === undefined) {
    const data = await readDataSet(from, { layout, labelColumn, onePerson: true });
    notesOnUnused(data).forEach(warn);
    const people = headcount(data.samples);
    warn(
      `Read ${from} with ${data.reading}: ${count(data.samples.length, "photo")} of ${people.length} ${people.length === 1 ? "person" : "people"}.`,
    );
    if (!flags.dryRun) preview(people).forEach(warn);
    return data.samples;
  }
  if (from !== undefined || name === undefined || paths.length === 0) {
    throw new OwnfaceError("bad-option", "Give either a name and its photos, or --from. Add --help for usage.");
  }
  if (layout || labelColumn) {
    throw new OwnfaceError(
      "bad-option",
      "--layout and --label-column say how to read --from. With a name, leave them out.",
    );
  }
  return (await imagesIn(paths)).map((path) => ({ label: name, path }));
}

function headcount(photos: Photo[]): Person[] {
  const counts = new Map<string, number>();
  for (const { label } of photos) counts.set(label, (counts.get(label) ?? 0) + 1);
  return [...counts].map(([name, photos]) => ({ name, photos }));
}

const describePerson = ({ name, photos }: Person) => `${name}: ${count(photos, "photo")}`;

/** Those with the most photos come first, since people who were wrongly joined would be among them. */
function preview(people: Person[]): string[] {
  const shown = people.toSorted((a, b) => b.photos - a.photos).slice(0, PREVIEWED_PEOPLE);
  const more = people.length - shown.length;
  const rest = more > 0 ? [`… and ${more} more. --dry-run lists them all.`] : [];
  return [...shown.map(describePerson), ...rest].map((line) => `  ${line}`);
}

async function addAll(
  faces: Recognizer,
  photos: Photo[],
  { skipUnusable, force }: EnrollFlags,
  onProgress: OnProgress,
) {
  const people = new Map<string, Omit<Enrolled, "samples">>();
  const [warnings, strangers]: [string[], string[]] = [[], []];
  for (const [done, { label, path }] of photos.entries()) {
    onProgress({ stage: "photos", done, total: photos.length });
    try {
      const { name, added, total, samples } = await onImage(path, () => faces.enroll(label, path, { force }));
      people.set(name, { name, added: added + (people.get(name)?.added ?? 0), total });
      warnings.push(...samples.flatMap(doubts).map((doubt) => `${path}: ${doubt}.`));
    } catch (error) {
      const { code, message } = toOwnfaceError(error);
      if (code === "mixed-people") {
        strangers.push(`${path} (${label})`);
        continue;
      }
      if (!ONE_PHOTOS_FAULT.includes(code)) throw error;
      if (!skipUnusable) throw new OwnfaceError(code, `${message} Nothing was enrolled; --skip-unusable would go on.`);
      warnings.push(`Left out ${message}`);
    }
  }
  if (strangers.length) {
    const problem = `These plainly show another person than the earlier photos of that name: ${strangers.join(", ")}.`;
    throw new OwnfaceError(
      "mixed-people",
      `${problem} Nothing was enrolled. Sort them out, or add --force if they are right.`,
    );
  }
  if (people.size === 0) throw new OwnfaceError("no-face", `None of the photos could be used. ${warnings[0]}`);
  return { people: [...people.values()], warnings };
}

const doubts = ({ quality, enrolledAs, unlikeTheRest }: Enrolled["samples"][number]): string[] => [
  ...(quality.flaws.length ? [`a poor sample (${quality.flaws.join(", ")})`] : []),
  ...(enrolledAs == null ? [] : [`this face is already enrolled as ${enrolledAs}`]),
  ...(unlikeTheRest ? ["it does not look like this person's other photos"] : []),
];
