import type { Evaluation, MethodResult, Rates } from "../classic/evaluation.js";

export interface Table {
  header: string[];
  /** One row a method, as plain text. */
  rows: string[][];
  /** A sentence on each heading that needs one. */
  key: string[];
}

export const percent = (rate: number | undefined): string | undefined =>
  rate === undefined ? undefined : `${(100 * rate).toFixed(1)}%`;

const figures = (value: number) => Number(value.toPrecision(3));

const duration = (ms: number) => (ms < 1000 ? `${figures(ms)} ms` : `${figures(ms / 1000)} s`);

const size = (bytes: number) => (bytes < 1e6 ? `${figures(bytes / 1e3)} kB` : `${figures(bytes / 1e6)} MB`);

/** The accept rate at a false match rate of one in `10 ** power`, if there were impostors enough to show it. */
export const acceptRate = (rates: Rates | null | undefined, power: number): number | undefined =>
  rates?.acceptRates[power - 1]?.acceptRate;

const COLUMNS: [string, (result: MethodResult) => string | undefined][] = [
  ["Method", ({ method }) => method],
  ["Accuracy", ({ accuracy }) => percent(accuracy)],
  ["95% interval", ({ interval }) => interval.map((rate) => (100 * rate).toFixed(1)).join("-")],
  ["Top 5", ({ rankCurve }) => (rankCurve.length > 5 ? percent(rankCurve[4]) : undefined)],
  ["EER", ({ verification }) => percent(verification?.equalErrorRate)],
  ["At 1% FMR", ({ verification }) => percent(acceptRate(verification, 2))],
  ["Open set, 1%", ({ openSet }) => percent(acceptRate(openSet, 2))],
  ["Train", ({ trainMs }) => duration(trainMs)],
  ["Match", ({ matchMs }) => duration(matchMs)],
  ["Size", ({ modelBytes }) => size(modelBytes)],
];

const MEANINGS = new Map([
  ["EER", "the equal error rate in checking who someone claims to be"],
  ["At 1% FMR", "true claims accepted when 1% of false ones are"],
  ["Open set, 1%", "enrolled people named rightly when 1% of strangers get a name"],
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
