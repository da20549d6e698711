import { csvFormatRows } from "d3-dsv";
import type { Evaluation } from "../classic/evaluation.js";
import { printable } from "../names.js";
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

/** One row a method, with rates from 0 to 1 and nothing rounded. */
export const resultsCsv = ({ methods }: Evaluation): string =>
  toCsv([
    [
      ...["method", "accuracy", "interval_low", "interval_high", "tests", "top_5", "equal_error_rate"],
      ...["accept_at_fmr_0.01", "accept_at_fmr_0.001", "open_set_at_0.01", "train_ms", "match_ms", "model_bytes"],
    ],
    ...methods.map((result) => [
      ...[result.method, result.accuracy, ...result.interval, result.tests, result.rankCurve[4]],
      ...[result.verification?.equalErrorRate, acceptRate(result.verification, 2), acceptRate(result.verification, 3)],
      ...[acceptRate(result.openSet, 2), result.trainMs, result.matchMs, result.modelBytes],
    ]),
  ]);

/** One row for each cell of each method's confusion matrix that is not zero. */
export const confusionCsv = ({ methods }: Evaluation): string =>
  toCsv([
    ["method", "label", "predicted", "count"],
    ...methods.flatMap(({ method, confusion }) =>
      confusion.map(({ label, predicted, count }) => [method, label, predicted, count]),
    ),
  ]);
