// What `ownface evaluate` does: gathers the images, runs the evaluation and writes its results.
import { accessSync, constants, mkdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { evaluate } from "../classic/evaluate.js";
import type { Evaluation } from "../classic/evaluation.js";
import type { LabelledFile } from "../labels/label-files.js";
import type { OnProgress } from "../progress.js";
import { percent } from "../report/figures.js";
import { notesOn } from "../report/notes.js";
import { settings } from "../report/settings.js";
import { summary, table } from "../report/table.js";
import { notesOnUnused, readDataSet } from "./dataset.js";
import type { EvaluateFlags } from "./evaluate-flags.js";
import { onFile, writeAtomically } from "./files.js";
import type { ChosenMethod } from "./methods.js";
import { alignAll, describeAll, holdPhotos, type Input, type LeftOut } from "./photos.js";
import { print, printJson, printTable, warn, withProgress } from "./terminal.js";

export async function compare(source: string, flags: EvaluateFlags): Promise<void> {
  // A slip in an output's path should not surface only after the long part.
  for (const file of [flags.report, flags.csv, flags.sweepsCsv]) {
    if (file) await onFile("write", file, () => accessSync(dirname(file), constants.W_OK));
  }
  const data = await readDataSet(source, flags);
  if (flags.test) {
    const test = await readDataSet(flags.test, flags);
    const mark = (files: LabelledFile[], test: boolean) => files.map((file) => ({ ...file, test }));
    data.samples = [...mark(data.samples, false), ...mark(test.samples, true)];
    data.skipped = data.skipped.concat(test.skipped);
    data.unlabelled = data.unlabelled.concat(test.unlabelled);
  }
  const unreadable: LeftOut[] = [];
  const leftOut = () => unreadable.map(({ message }) => `Left out ${message}`);
  const { evaluation, inputs, photos } = await withProgress((onProgress) =>
    run(source, data.samples, flags, (entry) => unreadable.push(entry), onProgress),
  ).finally(() => {
    // These may be the cause of a failure, so they are told either way.
    [...notesOnUnused(data), ...leftOut()].forEach(warn);
  });
  const found = Object.values(notesOn(evaluation, inputs)).flat();
  if (photos && !flags.photos)
    found.push("These look like whole photos, so each face was aligned. --crops prevents that.");
  found.forEach(warn);

  if (flags.json) {
    const { skipped, unlabelled } = data;
    printJson({ ...withPaths(evaluation, inputs, unreadable), photos, skipped, unlabelled });
  } else {
    printResults(evaluation);
  }
  // The terminal gets a few of the stray files, and the report all.
  const strays = data.skipped.map((path) => `Left out ${path}: Not an image.`);
  await writeResults(evaluation, flags, [
    ...leftOut(),
    ...found,
    ...notesOnUnused({ ...data, skipped: [] }),
    ...strays,
  ]);
}

/** The evaluation with paths in place of positions. `earlier` was left out before it began. */
function withPaths(evaluation: Evaluation, inputs: Input[], earlier: LeftOut[]) {
  const pathOf = (sample: number) => inputs[sample]?.path ?? "";
  return {
    ...evaluation,
    duplicates: evaluation.duplicates.map((group) => group.map(pathOf)),
    unreadable: [
      ...earlier,
      ...evaluation.unreadable.map(({ sample, message }) => ({ path: pathOf(sample), message })),
    ],
    fitted: evaluation.fitted.map(pathOf),
    methods: evaluation.methods.map((method) => ({
      ...method,
      mistakes: method.mistakes.map(({ sample, predicted }) => ({ path: pathOf(sample), predicted })),
      noFace: method.noFace.map(pathOf),
    })),
  };
}

async function run(
  source: string,
  files: LabelledFile[],
  flags: EvaluateFlags,
  leaveOut: (entry: LeftOut) => void,
  onProgress: OnProgress,
) {
  const { preset, lighting, components, classifier, folds, leaveOneOut, first, random, repeats, seed } = flags;
  const paths = files.map(({ path }) => path);
  const listed = flags.pairs ? await (await import("./lists.js")).readPairList(flags.pairs, paths, source) : undefined;
  const photos = flags.photos ?? (!flags.crops && (await holdPhotos(paths)));
  const given = files.map((file, position) => ({ ...file, position, image: file.path }));
  const inputs: Input[] = photos ? await alignAll(given, flags.face, leaveOut, onProgress) : given;

  const shared = Object.entries({ preset, lighting, components, classifier }).filter(
    ([, value]) => value !== undefined,
  );
  const chosen: ChosenMethod[] = flags.methods ?? usualMethods(photos, new Set(listed?.flat()).size < paths.length);
  const methods = [];
  for (const method of chosen) {
    const isFixed = typeof method === "string";
    methods.push(
      isFixed ? await describeAll(inputs, method, flags, onProgress) : { ...Object.fromEntries(shared), ...method },
    );
  }

  const places = new Map(inputs.map(({ position }, place) => [position, place]));
  const pairs = listed?.flatMap((pair): [number, number][] => {
    const [a, b] = pair.map((position) => places.get(position));
    return a === undefined || b === undefined ? [] : [[a, b]];
  });
  const hasOwnSplit = [folds, leaveOneOut, first, random, pairs].some((split) => split !== undefined);
  const hasOwnSweep = flags.componentCounts || flags.trainingSizes;
  const useTestFolder = flags.test || (!hasOwnSplit && files.some(({ test }) => test));
  const evaluation = await evaluate(inputs, {
    ...{ methods, folds, leaveOneOut, first, random, pairs, repeats, seed, onProgress },
    test: useTestFolder ? inputs.flatMap(({ test }, place) => (test ? place : [])) : undefined,
    openSet: flags.openSet || Boolean(flags.report),
    sweeps: flags.sweeps || Boolean(flags.report || (flags.sweepsCsv && !hasOwnSweep)),
    componentCounts: flags.componentCounts,
    trainingSizes: flags.trainingSizes,
    skipUnreadable: true,
    fitShapes: true,
    about: `${basename(resolve(source))}, ${photos ? `with the ${flags.face} face of each photo aligned` : "taken as cropped faces"}`,
  });
  return { evaluation, inputs, photos };
}

/** When every image is in a pair, none is left to fit a subspace on. */
const usualMethods = (photos: boolean, canFit: boolean): ChosenMethod[] => [
  ...(canFit ? ([{ method: "eigenfaces" }, { method: "fisherfaces" }] as const) : []),
  { method: "lbph" },
  ...(photos ? (["fisher-lbp", "neural"] as const) : []),
];

function printResults(evaluation: Evaluation): void {
  const { header, rows, key } = table(evaluation);
  print(summary(evaluation));
  print();
  printTable([header, ...rows]);
  for (const [title, sweep] of [
    ["Components", "byComponents"],
    ["Training images", "byTrainingSize"],
  ] as const) {
    const methods = evaluation.methods.filter((method) => method[sweep].length > 0);
    const values = [...new Set(methods.flatMap((method) => method[sweep].map(({ value }) => value)))].sort(
      (a, b) => a - b,
    );
    if (values.length === 0) continue;
    print();
    printTable([
      [title, ...values.map(String)],
      ...methods.map((method) => [
        method.method,
        ...values.map((value) => percent(method[sweep].find((point) => point.value === value)?.accuracy) ?? ""),
      ]),
    ]);
  }
  print();
  for (const line of [...key, "", ...settings(evaluation)]) print(line);
}

async function writeResults(evaluation: Evaluation, flags: EvaluateFlags, notes: string[]): Promise<void> {
  const { plots, reportHtml, resultsCsv, sweepsCsv } = await import("../report.js");
  if (flags.report) await writeAtomically(flags.report, reportHtml(evaluation, { notes }));
  if (flags.csv) await writeAtomically(flags.csv, resultsCsv(evaluation));
  if (flags.sweepsCsv) await writeAtomically(flags.sweepsCsv, sweepsCsv(evaluation));
  const folder = flags.plots;
  if (!folder) return;
  await onFile("create", folder, () => mkdirSync(folder, { recursive: true }));
  let matrices = 0;
  for (const { kind, svg } of plots(evaluation)) {
    // On its own a plot has black text, so it needs a ground.
    const standalone = svg.replace("<svg ", '<svg style="background:#fff" ');
    await writeAtomically(
      join(folder, `${kind === "confusion" ? `confusion-${++matrices}` : kind}.svg`),
      `${standalone}\n`,
    );
  }
}
