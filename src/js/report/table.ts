import type { Evaluation, MethodResult, Rates } from "../classic/evaluation.js";
import { duration, percent, range, size } from "./figures.js";

export interface Table {
  header: string[];
  /** One row a method, as plain text. */
  rows: string[][];
  /** A sentence on each heading that needs one. */
  key: string[];
}

/** The accept rate at a false match rate of one in `10 ** power`, if there were impostors enough to show it. */
export const acceptRate = (rates: Rates | null | undefined, power: number): number | undefined =>
  rates?.acceptRates[power - 1]?.acceptRate;

const COLUMNS: [string, (result: MethodResult) => string | undefined][] = [
  ["Method", ({ method }) => method],
  ["Accuracy", ({ accuracy }) => percent(accuracy)],
  ["95% interval", ({ interval }) => range(interval)],
  ["Top 5", ({ rankCurve }) => (rankCurve.length > 5 ? percent(rankCurve[4]) : undefined)],
  ["EER", ({ verification }) => percent(verification?.equalErrorRate)],
  ["At 1% FMR", ({ verification }) => percent(acceptRate(verification, 2))],
  ["Open set, 1%", ({ openSet }) => percent(acceptRate(openSet, 2))],
  ["No face", ({ noFace }) => (noFace?.length ? String(noFace.length) : undefined)],
  ["Train", ({ trainMs }) => duration(trainMs)],
  ["Match", ({ matchMs }) => duration(matchMs)],
  ["Size", ({ modelBytes }) => size(modelBytes)],
];

const MEANINGS = new Map([
  ["Accuracy", "the share of tests with the right answer"],
  ["95% interval", "where the true accuracy is likely to lie, in percent"],
  ["Top 5", "the right person is among the best five"],
  ["EER", "the equal error rate in checking who someone claims to be"],
  ["At 1% FMR", "true claims accepted when 1% of false ones are"],
  ["Open set, 1%", "enrolled people named rightly when 1% of strangers get a name"],
  ["No face", "images in which the method found no face; each test of one counts as an error"],
  ["Train", "the time to train once"],
  ["Match", "the time to answer one test"],
  ["Size", "the saved model"],
]);

/** The comparison table, less any column that the evaluation did not measure. */
export function table({ methods }: Evaluation): Table {
  const columns = COLUMNS.filter(([, cell]) => methods.some(cell));
  return {
    header: columns.map(([heading]) => heading),
    rows: methods.map((method) => columns.map(([, cell]) => cell(method) ?? "")),
    key: columns.flatMap(([heading]) => (MEANINGS.has(heading) ? `${heading}: ${MEANINGS.get(heading)}.` : [])),
  };
}

/** One sentence on what was evaluated. */
export const summary = ({ images, labels, protocol }: Evaluation): string =>
  `${images} images of ${labels.length} people; ${protocol}.`;
