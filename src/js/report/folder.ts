import { OwnfaceError } from "../error.js";

export interface LabelledFile {
  /** As it was given. */
  path: string;
  label: string;
  /** Whether it lies under `test/`, in a set divided into folders such as `train/` and `test/`. */
  test: boolean;
}

export interface LabelledFiles {
  /** In natural order: `2.pgm` comes before `10.pgm`. */
  samples: LabelledFile[];
  /** Files that are not images by their names, such as README and `.DS_Store`. */
  skipped: string[];
  /** Images that lie outside the layout that the rest follow, and so belong to nobody. */
  unlabelled: string[];
}

const IMAGE_EXTENSION = /\.(jpe?g|jfif|png|gif|bmp|p[bgpna]m|webp|tiff?|avif|hei[cf])$/i;
const SYSTEM_PART = /^(\..*[^.]|__MACOSX|@eaDir|\$RECYCLE\.BIN)$/;
const DOCUMENT_NAME = /^(read[ _-]?me|licen[cs]e|copying|notice|changelog|icon\r)(\.|$)/i;
const OTHER_EXTENSION =
  /\.(txt|md|rtf|pdf|docx?|xlsx?|[ct]sv|jsonl?|xml|ya?ml|html?|ini|db|log|info|lnk|url|xmp|aae|mat|np[yz]|pkl|py|ipynb|m|sh|zip|tar|t?gz|mp4|mov|avi|ownface)$/i;
const TRAINING_FOLDER = /^(train(ing)?|gallery)$/i;
const TEST_FOLDER = /^(test(ing)?|val(id(ation)?)?|probes?)$/i;

/** Ways to find the person in a file's name, less its extension. The first that groups the files is used. */
const NAME_RULES = [
  /([ ._-]+\d+| ?\(\d+\))$/, // Ada_Lovelace_0001, User.1.5, Ada (2)
  /\..*/, // subject01.happy
  /_[^_]*$/, // yaleB01_P00A+000E+00
  /[ _-].*/, // s1-left_light
  /\d+$/, // ada3
];

const splitPath = (path: string) => path.split(/[\\/]/).filter((part) => part !== "" && part !== ".");

/** Whether a path is plainly not an image. Any other file is worth decoding: Yale's have no extension. */
export function isStray(path: string): boolean {
  const parts = splitPath(path);
  const name = parts.at(-1) ?? "";
  if (parts.some((part) => SYSTEM_PART.test(part))) return true;
  return !IMAGE_EXTENSION.test(name) && (DOCUMENT_NAME.test(name) || OTHER_EXTENSION.test(name));
}

/** Sorts with numbers by value, and alike in every locale. */
export function inNaturalOrder(paths: Iterable<string>): string[] {
  const key = (path: string) => path.replaceAll("\\", "/").replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  const keyed = Array.from(paths, (path) => ({ path, key: `${key(path)}\0${path}` }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ path }) => path);
}

/**
 * Labels the files of a folder from their relative paths: by one subfolder a person or, in a flat
 * folder, by the start of each name. Folders that hold everything are looked through, unless
 * `onePerson` allows the innermost of them to be the only person's.
 */
export function labelFiles(paths: Iterable<string>, { onePerson = false } = {}): LabelledFiles {
  const all = inNaturalOrder(paths);
  const files = all.filter((path) => !isStray(path)).map((path) => ({ path, parts: splitPath(path), test: false }));
  const skipped = all.filter(isStray);
  if (files.length === 0) {
    throw new OwnfaceError("bad-samples", `None of the ${all.length} files is an image. Choose a folder of photos.`);
  }

  const inFolders = (depth: number, isWanted: (folder: string) => boolean) =>
    files.every(({ parts }) => parts.length > depth && isWanted(parts[0] ?? ""));
  const lookThroughWrappers = () => {
    while (inFolders(onePerson ? 2 : 1, (folder) => folder === files[0]?.parts[0])) {
      for (const { parts } of files) parts.shift();
    }
  };
  lookThroughWrappers();
  if (inFolders(1, (folder) => TRAINING_FOLDER.test(folder) || TEST_FOLDER.test(folder))) {
    for (const file of files) file.test = TEST_FOLDER.test(file.parts.shift() ?? "");
  }

  const nested = files.filter(({ parts }) => parts.length > 1);
  const loose = files.filter(({ parts }) => parts.length === 1);
  const isFlat = loose.length > nested.length;
  const [used, unused] = isFlat ? [loose, nested] : [nested, loose];
  const firstParts = used.map(({ parts }) => (parts[0] ?? "").normalize());
  const labels = isFlat ? labelsFromNames(firstParts) : firstParts;
  return {
    samples: used.map(({ path, test }, index) => ({ path, label: labels[index] ?? "", test })),
    skipped,
    unlabelled: unused.map(({ path }) => path),
  };
}

function labelsFromNames(names: string[]): string[] {
  const stems = names.map((name) => name.replace(IMAGE_EXTENSION, ""));
  for (const rule of NAME_RULES) {
    const labels = stems.map((stem) => stem.replace(rule, ""));
    const counts = new Map<string, number>();
    for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
    const grouped = labels.filter((label) => counts.get(label) !== 1).length;
    if (counts.size > 1 && !counts.has("") && 2 * grouped >= labels.length) return labels;
  }
  throw new OwnfaceError(
    "bad-samples",
    `Names such as "${names[0]}" do not tell two people apart. Put each person's images in a subfolder, ` +
      "or name them like ada.1.jpg, ada.2.jpg, grace.1.jpg.",
  );
}
