import { join } from "node:path";
import { naming } from "../error.js";
import { type LabelledFiles, labelFiles } from "../report/folder.js";
import { filesUnder, isFolder, onFile } from "./files.js";
import { count } from "./terminal.js";

/** The labelled images of a folder or a list. Every path in the result can be opened as it stands. */
export async function readDataSet(source: string, options?: { onePerson: boolean }): Promise<LabelledFiles> {
  if (!isFolder(source)) {
    const { readSampleList } = await import("./lists.js");
    const samples = (await readSampleList(source)).map((sample) => ({ ...sample, test: false }));
    return { samples, skipped: [], unlabelled: [] };
  }
  const paths = await onFile("read", source, () => filesUnder(source));
  const { samples, skipped, unlabelled } = await naming(source, () => labelFiles(paths, options));
  const inSource = (path: string) => join(source, path);
  return {
    samples: samples.map((sample) => ({ ...sample, path: inSource(sample.path) })),
    skipped: skipped.map(inSource),
    unlabelled: unlabelled.map(inSource),
  };
}

/** Lines that tell the user which files were not used. */
export function notesOnUnused({ skipped, unlabelled }: Omit<LabelledFiles, "samples">): string[] {
  const examples = `${skipped.slice(0, 3).join(", ")}${skipped.length > 3 ? ", …" : ""}`;
  return [
    ...(skipped.length ? [`Skipped ${count(skipped.length, "stray file")}: ${examples}`] : []),
    ...unlabelled.map((path) => `Left out ${path}: where it lies does not say whose it is.`),
  ];
}
