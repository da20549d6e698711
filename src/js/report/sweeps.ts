import type { Evaluation, SweepPoint } from "../classic/evaluation.js";
import { percent, range, rounded } from "./figures.js";
import type { Table } from "./table.js";

/** The settings that an evaluation can vary. `field` holds the points, and `column` is the setting's name in CSV. */
export const SWEEPS = {
  "training-size": {
    title: "Accuracy against training size",
    heading: "Images a person",
    field: "byTrainingSize",
    column: "training_images",
  },
  components: {
    title: "Accuracy against components",
    heading: "Components",
    field: "byComponents",
    column: "components",
  },
} as const;

/** The values behind one of the plots. */
export interface Sweep {
  /** The plot's. */
  kind: keyof typeof SWEEPS;
  title: string;
  /** One for each method that has points, with a row a point. */
  tables: ({ method: string } & Omit<Table, "key">)[];
}

const rowOf = ({ value, accuracy, interval, trainMs, matchMs }: SweepPoint) => [
  String(value),
  percent(accuracy) ?? "",
  range(interval),
  // A result that an earlier release saved has no times.
  ...[trainMs, matchMs].map((ms) => (ms === undefined ? "" : String(rounded(ms)))),
];

/** The accuracy and the times at each point of each sweep that was measured. */
export const sweeps = ({ methods }: Evaluation): Sweep[] =>
  (Object.keys(SWEEPS) as Sweep["kind"][]).flatMap((kind) => {
    const { title, heading, field } = SWEEPS[kind];
    const header = [heading, "Accuracy", "95% interval", "Train, ms", "Match, ms"];
    const tables = methods
      .filter((result) => result[field].length > 0)
      .map((result) => ({ method: result.method, header, rows: result[field].map(rowOf) }));
    return tables.length ? { kind, title, tables } : [];
  });
