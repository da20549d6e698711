import { join } from "node:path";
import { naming } from "../error.js";
import { type LabelledFiles, labelFilesFor } from "../labels/label-files.js";
import type { Layout } from "../labels/layout.js";
import type { DataFlags } from "./data-flags.js";
import { filesUnder, isFolder, onFile } from "./files.js";
import { count } from "./terminal.js";

export interface DataSet extends Omit<LabelledFiles, "layout"> {
  /** Where the labels came from, in words. */
  reading: string;
}

const READINGS: Record<Layout, string> = {
  folders: "one person a subfolder",
  prefix: "the person at the start of each file's name",
  files: "one person a file",
};

/** The labelled images of a folder or a list. Every path in the result can be opened as it stands. */
export async function readDataSet(source: string, options: DataFlags & { onePerson?: boolean } = {}): Promise<DataSet> {
  if (!isFolder(source)) {
    const { readSampleList } = await import("./lists.js");
    const { rows, columns } = await readSampleList(source, options.labelColumn);
    const samples = rows.map((row) => ({ ...row, test: false }));
    return { samples, skipped: [], unlabelled: [], reading: `the person in column ${columns.join(" and ")}` };
  }
  const paths = await onFile("read", source, () => filesUnder(source));
  const flagFor = (layout: string) => `--layout ${layout}`;
  const { samples, skipped, unlabelled, layout } = await naming(source, () => labelFilesFor(flagFor, paths, options));
  const inSource = (path: string) => join(source, path);
  return {
    samples: samples.map((sample) => ({ ...sample, path: inSource(sample.path) })),
    skipped: skipped.map(inSource),
    unlabelled: unlabelled.map(inSource),
    reading: `${READINGS[layout]} (${flagFor(layout)})`,
  };
}

/** Lines that tell the user which files were not used. */
export function notesOnUnused({ skipped, unlabelled }: Pick<DataSet, "skipped" | "unlabelled">): string[] {
  const examples = `${skipped.slice(0, 3).join(", ")}${skipped.length > 3 ? ", …" : ""}`;
  return [
    ...(skipped.length ? [`Skipped ${count(skipped.length, "stray file")}: ${examples}`] : []),
    ...unlabelled.map((path) => `Left out ${path}: where it lies does not say whose it is.`),
  ];
}
