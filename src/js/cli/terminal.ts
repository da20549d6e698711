import { printable } from "../names.js";
import type { OnProgress } from "../progress.js";

/** Results go to standard output, a line at a time. */
export const print = (line = ""): void => console.log(printable(line));

/** Everything else goes to standard error. */
export const warn = (line: string): void => console.error(printable(line));

/** JSON itself escapes only the first 32 control characters. */
export const printJson = (value: unknown): void =>
  console.log(
    JSON.stringify(value, null, 2).replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`),
  );

/** "1 file", "2 files". */
export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/** Prints aligned columns: the first to the left, the rest to the right. */
export function printTable(rows: string[][]): void {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  for (const row of rows) {
    print(row.map((cell, column) => (column ? cell.padStart(width(column)) : cell.padEnd(width(0)))).join("  "));
  }
}

/** Runs `work` under a progress bar on standard error, if that is a terminal. */
export async function withProgress<T>(work: (onProgress: OnProgress) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work(() => {});
  const { SingleBar } = (await import("cli-progress")).default;
  const bar = new SingleBar({ format: "{bar} {value}/{total} {stage}", clearOnComplete: true, linewrap: true });
  bar.start(1, 0, { stage: "" });
  try {
    return await work(({ stage, done, total }) => {
      bar.setTotal(total);
      bar.update(done, { stage: printable(stage) });
    });
  } finally {
    bar.stop();
  }
}
