// Numbers as they are shown in tables.

export const percent = (rate: number | undefined): string | undefined =>
  rate === undefined ? undefined : `${(100 * rate).toFixed(1)}%`;

export const range = (rates: readonly number[]): string => rates.map((rate) => (100 * rate).toFixed(1)).join("-");

/** To three significant figures. */
export const rounded = (value: number): number => Number(value.toPrecision(3));

export const duration = (ms: number): string => (ms < 1000 ? `${rounded(ms)} ms` : `${rounded(ms / 1000)} s`);

export const size = (bytes: number): string =>
  bytes < 1e6 ? `${rounded(bytes / 1e3)} kB` : `${rounded(bytes / 1e6)} MB`;
