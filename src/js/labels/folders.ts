// Finds the depth of a folder tree at which the people are.
import type { Doubt, Layout } from "./layout.js";
import { stemOf } from "./paths.js";
import { COLLECTION, DATE, isFullName, isPersonId, TEST_FOLDER, TRAINING_FOLDER } from "./words.js";

/** A file, with the parts of its path below the depth that has been reached. */
export interface Entry {
  path: string;
  parts: string[];
  test: boolean;
}

export interface Level {
  /** The first part of each names its person: a folder, or the file itself if `isFlat`. */
  entries: Entry[];
  isFlat: boolean;
  /** The innermost folder that was looked through, if it could be a person's. */
  wrapper?: string | undefined;
}

export interface LabelOptions {
  /** Whether the whole set may be of one person, as in an enrolment. */
  onePerson?: boolean | undefined;
  /** By default it is read from the paths, and a set with more than one reading is refused. */
  layout?: Layout | undefined;
}

export const topOf = ({ parts }: Entry): string => parts[0] ?? "";
const topsOf = (entries: Entry[]) => [...new Set(entries.map(topOf))];
const isNested = ({ parts }: Entry) => parts.length > 1;
const below = (entry: Entry): Entry => ({ ...entry, parts: entry.parts.slice(1) });
const isSplit = (folder: string) => TRAINING_FOLDER.test(folder) || TEST_FOLDER.test(folder);
/** `staff_photos` is one, and `Ada photos` is not. */
const isCollection = (folder: string) => folder.match(/\p{L}+/gu)?.every((word) => COLLECTION.test(word)) ?? false;

/** With this many loose images to each nested one, the nested are strays. */
const PLAINLY_FLAT = 3;

/** Goes down through `train/` and `test/`, and through folders that hold everything. What lies beside them is dropped. */
export function findPeople(entries: Entry[], options: LabelOptions, wrapper?: string): Level | Doubt {
  const { layout, onePerson } = options;
  const nested = entries.filter(isNested);
  const loose = entries.filter((entry) => !isNested(entry));
  const folders = topsOf(nested);

  const divided = nested.filter((entry) => isSplit(topOf(entry)));
  const splits = folders.filter(isSplit);
  const hasBothSides = [TRAINING_FOLDER, TEST_FOLDER].every((side) => splits.some((folder) => side.test(folder)));
  if (hasBothSides ? 2 * divided.length > nested.length : splits.length > 1 && splits.length === folders.length) {
    const marked = divided.map((entry) => ({ ...below(entry), test: TEST_FOLDER.test(topOf(entry)) }));
    return findPeople(marked, options);
  }
  if (layout === "folders") return { entries: nested, isFlat: false };

  const [only] = folders.length === 1 ? folders : [];
  if (loose.length > nested.length) {
    const [first] = nested;
    if (layout || !first || loose.length >= PLAINLY_FLAT * nested.length)
      return { entries: loose, isFlat: true, wrapper };
    return {
      doubt: `Some images are in subfolders, such as "${topOf(first)}", and more lie beside them`,
      choices: {
        folders: "the subfolders alone",
        prefix: "the others, by the start of each name",
        files: "the others, one person a file",
      },
    };
  }
  if (only !== undefined) {
    const inner = nested.map(below);
    if (isCollection(only)) return findPeople(inner, options);
    return onePerson && !layout ? readSoleFolder(only, nested, options) : findPeople(inner, options, only);
  }
  if (layout) return { entries: entries.map((entry) => ({ ...entry, parts: entry.parts.slice(-1) })), isFlat: true };
  return doubtAbout(folders, nested, wrapper) ?? { entries: nested, isFlat: false };
}

/** One folder holds everything, and the set may be of one person: is it that person's, or does it wrap many? */
function readSoleFolder(folder: string, entries: Entry[], options: LabelOptions): Level | Doubt {
  const inner = entries.map(below);
  const subfolders = topsOf(inner.filter(isNested));
  if (subfolders.length > 0) {
    // An archive often unpacks into two folders of one name.
    const areSets = subfolders.every((name) => isSplit(name) || COLLECTION.test(name) || name === folder);
    const holdsPeople = areSets ? inner.some(({ parts }) => parts.length > 2) : subfolders.every(isPersonId);
    return holdsPeople ? findPeople(inner, options) : personOrWrapper(folder, subfolders);
  }
  const others = topsOf(inner)
    .map(stemOf)
    .filter((stem) => !stem.toLowerCase().includes(folder.toLowerCase()) && (isFullName(stem) || isPersonId(stem)));
  if (others.length < 2) return { entries, isFlat: false };
  return {
    doubt: `"${folder}" may be one person, or may hold people such as "${others[0]}" and "${others[1]}"`,
    choices: { folders: `one person, "${folder}"`, files: "one person a file" },
  };
}

const personOrWrapper = (folder: string, subfolders: string[]): Doubt => ({
  doubt: `"${folder}" may be one person, or may hold people such as "${subfolders[0]}". If it holds them, give that folder itself`,
  choices: { folders: `one person, "${folder}"` },
});

/** Folders whose names are plainly not people's. */
function doubtAbout(folders: string[], entries: Entry[], wrapper: string | undefined): Doubt | undefined {
  const choices = { folders: "one person a subfolder all the same" };
  if (folders.every((folder) => DATE.test(folder))) {
    if (wrapper !== undefined) return personOrWrapper(wrapper, folders);
    return { doubt: `Folders such as "${folders[0]}" look like dates, and not like people`, choices };
  }
  const holdsFolders = (folder: string) => entries.some(({ parts }) => parts[0] === folder && parts.length > 2);
  const collection = folders.find((folder) => COLLECTION.test(folder) && holdsFolders(folder));
  if (collection === undefined) return undefined;
  return { doubt: `"${collection}" seems to hold people, and not to be one. If so, give that folder itself`, choices };
}
