import type { Findings, MethodResult } from "../classic/evaluation.js";

/** Sentences that name files. Each list has one for each file that it is about. */
export interface Notes {
  /** Files that could not be used. */
  unreadable: string[];
  /** Files that repeat another's picture, and were left out. */
  duplicates: string[];
  /** Crops that were stretched to the usual shape. */
  fitted: string[];
  /** Images in which a method found no face, once for each such method. */
  noFace: string[];
}

/** Names by path what `evaluate` or `tidy` found in `samples`. */
export function notesOn(
  { unreadable, duplicates, fitted, methods = [] }: Findings & { methods?: MethodResult[] },
  samples: readonly { path: string; label: string }[],
): Notes {
  const pathOf = (sample: number) => samples[sample]?.path;
  const onCopy = (original: number, copy: number) => {
    const [first, second] = [original, copy].map((sample) => JSON.stringify(samples[sample]?.label.normalize()));
    const names = first === second ? "" : ` under two names, ${first} and ${second}`;
    return `Duplicates${names}, of which only the first is used: ${pathOf(original)}, ${pathOf(copy)}`;
  };
  return {
    unreadable: unreadable.map(({ message }) => `Left out ${message}`),
    duplicates: duplicates.flatMap(([original = 0, ...copies]) => copies.map((copy) => onCopy(original, copy))),
    fitted: fitted.map((sample) => `Stretched ${pathOf(sample)} to the shape of the other crops.`),
    noFace: methods.flatMap(({ method, noFace }) =>
      noFace.map((sample) => `${method} found no face in ${pathOf(sample)}, so each test of it counts as an error.`),
    ),
  };
}
