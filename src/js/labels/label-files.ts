import { OwnfaceError } from "../error.js";
import { expect } from "../run-options.js";
import { findPeople, type LabelOptions, type Level, topOf } from "./folders.js";
import { type Doubt, LAYOUTS, type Layout } from "./layout.js";
import { prefixesOf, readNames } from "./names.js";
import { inNaturalOrder, isStray, splitPath, stemOf } from "./paths.js";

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
  /** How the labels were read. */
  layout: Layout;
}

/**
 * Labels the files of a folder from their relative paths: by one subfolder a person or, in a flat
 * folder, by each name. Paths that can be read in two ways are refused, unless `layout` says which.
 */
export const labelFiles = (paths: Iterable<string>, options: LabelOptions = {}): LabelledFiles =>
  labelFilesFor((layout) => `layout: "${layout}"`, paths, options);

/** `labelFiles` for a caller whose users choose a layout by writing `spell(layout)`. */
export function labelFilesFor(
  spell: (layout: string) => string,
  paths: Iterable<string>,
  options: LabelOptions,
): LabelledFiles {
  expect(
    options.layout === undefined || LAYOUTS.includes(options.layout),
    "layout",
    options.layout,
    `one of ${LAYOUTS.join(", ")}`,
  );
  const all = inNaturalOrder(paths);
  const images = all.filter((path) => !isStray(path));
  if (images.length === 0) {
    throw new OwnfaceError("bad-samples", `None of the ${all.length} files is an image. Choose a folder of photos.`);
  }
  const unlessInDoubt = <T extends object>(reading: T | Doubt): T => {
    if (!("doubt" in reading)) return reading;
    const ways = Object.entries(reading.choices).map(([layout, meaning]) => `${spell(layout)} for ${meaning}`);
    const fix = `Use ${ways.join("; or ")}. A folder with just one subfolder for each person needs no option.`;
    throw new OwnfaceError("bad-samples", `${reading.doubt}. ${fix}`);
  };

  const entries = images.map((path) => ({ path, parts: splitPath(path.normalize()), test: false }));
  const level = unlessInDoubt(findPeople(entries, options));
  const { layout, labels } = unlessInDoubt(labelsAt(level, options.layout));
  const used = new Set(level.entries.map(({ path }) => path));
  return {
    samples: level.entries.map(({ path, test }, index) => ({ path, label: labels[index] ?? "", test })),
    skipped: all.filter(isStray),
    unlabelled: images.filter((path) => !used.has(path)),
    layout,
  };
}

function labelsAt({ entries, isFlat, wrapper }: Level, layout?: Layout): { layout: Layout; labels: string[] } | Doubt {
  if (entries.length === 0) {
    return {
      doubt: "No image is in a subfolder",
      choices: { prefix: "the start of each name", files: "one person a file" },
    };
  }
  if (!isFlat) return { layout: "folders", labels: entries.map(topOf) };
  const stems = entries.map((entry) => stemOf(topOf(entry)));
  if (layout) return { layout, labels: layout === "prefix" ? prefixesOf(stems) : stems };
  const reading = readNames(stems);
  if ("doubt" in reading || reading.layout === "prefix" || wrapper === undefined) return reading;
  return {
    doubt: `"${wrapper}" may be one person, or may hold a file for each`,
    choices: { folders: `one person, "${wrapper}"`, files: "one person a file" },
  };
}
