import type { Evaluation, MethodResult, Rates } from "../classic/evaluation.js";
import { type Chart, COLOURS, figure, lineChart, type Series, shorten, WIDTH } from "./chart.js";
import { type Markup, markup } from "./markup.js";
import { SWEEPS } from "./sweeps.js";

export interface Plot {
  kind: "rank" | "roc" | "open-set" | "components" | "training-size" | "confusion";
  title: string;
  /** A whole `<svg>` element. Names in it are escaped. */
  svg: string;
}

type Curve = Omit<Chart, "series"> & { kind: Plot["kind"]; points(method: MethodResult): Series["points"] };

const MOST_NAMED_PEOPLE = 40;

const rocOf = (rates: Rates | null | undefined) =>
  (rates?.roc ?? []).map(({ falseMatchRate, acceptRate }) => ({ x: falseMatchRate, y: acceptRate }));

const sweepOf = (points: MethodResult["byComponents"]) =>
  points.map(({ value, accuracy, interval }) => ({ x: value, y: accuracy, interval }));

const CURVES: Curve[] = [
  {
    kind: "rank",
    title: "Rank curve",
    x: { label: "Candidates", whole: true },
    y: { label: "Right person among them" },
    points: ({ rankCurve }) => rankCurve.slice(0, 20).map((y, index) => ({ x: index + 1, y })),
  },
  {
    kind: "roc",
    title: "Verification (ROC)",
    x: { label: "False match rate", log: true },
    y: { label: "Accepted" },
    points: ({ verification }) => rocOf(verification),
  },
  {
    kind: "open-set",
    title: "Identification with strangers",
    x: { label: "Share of strangers who get a name", log: true },
    y: { label: "Enrolled people named rightly" },
    points: ({ openSet }) => rocOf(openSet),
  },
  {
    kind: "components",
    title: SWEEPS.components.title,
    x: { label: "Components", log: true, whole: true },
    y: { label: "Accuracy" },
    points: ({ byComponents }) => sweepOf(byComponents),
  },
  {
    kind: "training-size",
    title: SWEEPS["training-size"].title,
    x: { label: "Training images a person", whole: true },
    y: { label: "Accuracy" },
    points: ({ byTrainingSize }) => sweepOf(byTrainingSize),
  },
];

/** Every plot that the evaluation has the data for: the curves, then a confusion matrix a method. */
export function plots({ methods, labels }: Evaluation): Plot[] {
  const curves = CURVES.flatMap(({ kind, points, ...chart }) => {
    const series = methods.map((method) => ({ name: method.method, points: points(method) }));
    if (series.every(({ points }) => points.length === 0)) return [];
    return { kind, title: chart.title, svg: lineChart({ ...chart, series }).source };
  });
  const matrices = methods.flatMap(({ method, confusion }): Plot[] => {
    const title = `Confusion: ${shorten(method, 45)}`;
    return confusion.length ? [{ kind: "confusion", title, svg: matrix(title, labels, confusion).source }] : [];
  });
  return [...curves, ...matrices];
}

function matrix(title: string, labels: string[], confusion: MethodResult["confusion"]): Markup {
  const shown = labels.length > MOST_NAMED_PEOPLE ? [] : labels.map((label) => shorten(label, 12));
  const margin = 28 + 7 * Math.max(0, ...shown.map(({ length }) => length));
  const [left, top, side] = [margin, 32, WIDTH - margin - 16];
  const cell = side / labels.length;
  const places = new Map(labels.map((label, index) => [label, index * cell]));
  const totals = new Map<string, number>();
  for (const { label, count } of confusion) totals.set(label, (totals.get(label) ?? 0) + count);

  const cells = confusion.map(({ label, predicted, count }) => {
    if (predicted == null) return markup``;
    const total = totals.get(label) ?? count;
    const size = Math.max(cell, 1.5);
    return markup`<rect x="${left + (places.get(predicted) ?? 0)}" y="${top + (places.get(label) ?? 0)}" width="${size}" height="${size}" fill="${COLOURS[label === predicted ? 0 : 1]}" fill-opacity="${0.3 + (0.7 * count) / total}"><title>${label} taken for ${predicted}: ${count} of ${total}</title></rect>`;
  });
  const names = shown.map((name, index) => {
    const middle = (index + 0.5) * cell;
    return markup`<text x="${left - 4}" y="${top + middle}" dy="0.35em">${name}</text><text transform="translate(${left + middle} ${top + side + 4}) rotate(-90)" dy="0.35em">${name}</text>`;
  });
  return figure(
    title,
    top + side + margin,
    markup`<rect x="${left}" y="${top}" width="${side}" height="${side}" fill="none" stroke="currentColor" stroke-opacity="0.3"/>
${cells}
<g text-anchor="end" font-size="${Math.min(11, cell)}">${names}</g>
<text transform="translate(12 ${top + side / 2}) rotate(-90)" text-anchor="middle">Who it was</text>
<text x="${left + side / 2}" y="${top + side + margin - 6}" text-anchor="middle">Taken for</text>`,
  );
}
