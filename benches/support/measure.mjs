// Timing and Markdown tables.

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median time of `runs` calls, in milliseconds, after `warmUp` calls that are not counted. */
export async function time(work, { runs = 9, warmUp = 2 } = {}) {
  const times = [];
  for (let run = 0; run < warmUp + runs; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return median(times.slice(warmUp));
}

export const ms = (value) => `${Number(value.toPrecision(3))} ms`;

export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

export const times = (ratio) => `${ratio.toFixed(1)}x`;

export const megabytes = (bytes) => `${Number((bytes / 1e6).toPrecision(3))} MB`;

/** Prints a titled Markdown table. */
export function table(title, header, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log(`\n### ${title}\n\n${[header, header.map(() => "---"), ...rows].map(line).join("\n")}`);
}
