import { csvFormatRows } from "d3-dsv";
import type { Evaluation, MethodResult } from "../classic/evaluation.js";
import { printable } from "../names.js";
import { optionsText } from "./settings.js";
import { SWEEPS } from "./sweeps.js";
import { acceptRate } from "./table.js";

export type Cell = string | number | null | undefined;

const FORMULA = /^\s*[=+\-@＝＋－＠]|^'/;
const NUMBER_DATE_OR_TRUTH = /^[\s\d.,:/%$()-]+$|^[\d.]+e[+-]?\d+$|^(true|false)$/i;
const UNHARMED_NUMBER = /^(0|[1-9]\d{0,10})$/;

function asText(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = printable(cell);
  const isAltered = FORMULA.test(text) || (NUMBER_DATE_OR_TRUTH.test(text) && !UNHARMED_NUMBER.test(text));
  return isAltered ? `'${text}` : text;
}

/**
 * CSV for a spreadsheet. A string that one would run or rewrite, such as `=1+1` or `007`, gets an
 * apostrophe in front, and control characters are spelt out. The byte-order mark is what makes Excel read UTF-8.
 */
export const toCsv = (rows: readonly (readonly Cell[])[]): string =>
  `\uFEFF${csvFormatRows(rows.map((row) => row.map(asText)))}\n`;

/** The rows of each method between its name and its settings, so that a row says what it is wherever it is pasted. */
const byMethod = (
  { methods, protocol, seed, about }: Evaluation,
  header: string[],
  rowsOf: (result: MethodResult) => Cell[][],
): string =>
  toCsv([
    ["method", ...header, "options", "protocol", "seed", "about"],
    ...methods.flatMap((result) => {
      const settings = [optionsText(result), protocol, seed, about];
      return rowsOf(result).map((cells) => [result.method, ...cells, ...settings]);
    }),
  ]);

/** One row a method, with rates from 0 to 1 and nothing rounded. */
export const resultsCsv = (evaluation: Evaluation): string =>
  byMethod(
    evaluation,
    [
      ...["accuracy", "interval_low", "interval_high", "tests", "top_5", "equal_error_rate"],
      ...[
        "accept_at_fmr_0.01",
        "accept_at_fmr_0.001",
        "open_set_at_0.01",
        "train_ms",
        "match_ms",
        "model_bytes",
        "no_face",
      ],
    ],
    (result) => [
      [
        ...[result.accuracy, ...result.interval, result.tests, result.rankCurve[4]],
        ...[
          result.verification?.equalErrorRate,
          acceptRate(result.verification, 2),
          acceptRate(result.verification, 3),
        ],
        ...[acceptRate(result.openSet, 2), result.trainMs, result.matchMs, result.modelBytes, result.noFace?.length],
      ],
    ],
  );

/** One row for each cell of each method's confusion matrix that is not zero. */
export const confusionCsv = (evaluation: Evaluation): string =>
  byMethod(evaluation, ["label", "predicted", "count"], ({ confusion }) =>
    confusion.map(({ label, predicted, count }) => [label, predicted, count]),
  );

/** One row for each point of each method's sweeps. Of `training_images` and `components`, the one that was varied is filled. */
export function sweepsCsv(evaluation: Evaluation): string {
  const all = Object.values(SWEEPS);
  const header = [
    ...all.map(({ column }) => column),
    "accuracy",
    "interval_low",
    "interval_high",
    "tests",
    "train_ms",
    "match_ms",
  ];
  return byMethod(evaluation, header, (result) =>
    all.flatMap((sweep) =>
      result[sweep.field].map((point) => [
        ...all.map((other) => (other === sweep ? point.value : null)),
        ...[point.accuracy, ...point.interval, point.tests, point.trainMs, point.matchMs],
      ]),
    ),
  );
}
