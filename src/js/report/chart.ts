import { scaleLinear, scaleLog } from "d3-scale";
import { type Markup, markup } from "./markup.js";

export interface Series {
  name: string;
  /** `y` is a rate from 0 to 1. `interval` is drawn as a whisker. */
  points: { x: number; y: number; interval?: [number, number] }[];
}

export interface Chart {
  title: string;
  x: { label: string; log?: boolean; whole?: boolean };
  y: { label: string };
  series: Series[];
}

export const WIDTH = 480;
const [LEFT, RIGHT, TOP, BOTTOM] = [68, WIDTH - 16, 36, 266];
const LEGEND_TOP = BOTTOM + 58;
const MOST_MARKED_POINTS = 12;

// Okabe and Ito's colours, which show on light and dark grounds. Dashes tell lines apart in print.
export const COLOURS = ["#1f83c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#888888"] as const;
const DASHES = ["none", "7 3", "2 3", "9 3 2 3"];

export const shorten = (text: string, most: number): string =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** A picture with no script or style, whose text takes the colour of the page around it. */
export const figure = (title: string, height: number, content: Markup): Markup =>
  markup`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${title}" font-family="system-ui, sans-serif" font-size="12" fill="currentColor">
<text x="${WIDTH / 2}" y="18" text-anchor="middle" font-size="14" font-weight="600">${title}</text>
${content}
</svg>`;

function horizontalAxis({ x: { log, whole }, series }: Chart) {
  const values = series.flatMap(({ points }) => points.map(({ x }) => x));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const scale = (log ? scaleLog() : scaleLinear()).domain([least, most]).range([LEFT + 8, RIGHT - 8]);
  const isRound = (tick: number) => (whole ? /^[125]/ : /^1/).test(tick.toExponential(0));
  const ticks = scale.ticks(8).filter((tick) => (!log || isRound(tick)) && (!whole || Number.isInteger(tick)));
  return { scale, ticks };
}

/** Draws rates as lines. At least one series must have a point. */
export function lineChart(chart: Chart): Markup {
  const { scale: x, ticks } = horizontalAxis(chart);
  const rates = chart.series.flatMap(({ points }) => points.map((point) => point.interval?.[0] ?? point.y));
  const y = scaleLinear([Math.min(0.98, ...rates), 1], [BOTTOM, TOP]).nice(5);
  const grid = (path: Markup) => markup`<path d="${path}" stroke="currentColor" stroke-opacity="0.15"/>`;

  const drawn = chart.series.filter(({ points }) => points.length > 0);
  const columns = drawn.every(({ name }) => name.length <= 24) ? 2 : 1;
  const lines = drawn.map((series) => {
    // A method keeps its colour in a plot that leaves others out.
    const [{ name, points }, index] = [series, chart.series.indexOf(series)];
    const colour = COLOURS[index % COLOURS.length] ?? "";
    const stroke = (path: Markup[]) =>
      markup`<path d="${path}" fill="none" stroke="${colour}" stroke-width="2" stroke-dasharray="${DASHES[index % DASHES.length] ?? ""}"/>`;
    const marks = (points.length > MOST_MARKED_POINTS ? [] : points).map((point) => {
      const [low, high] = point.interval ?? [point.y, point.y];
      return markup`<path d="M${x(point.x)} ${y(low)}V${y(high)}" stroke="${colour}" stroke-opacity="0.6"/><circle cx="${x(point.x)}" cy="${y(point.y)}" r="3" fill="${colour}"/>`;
    });
    const place = drawn.indexOf(series);
    const [keyX, keyY] = [LEFT + (place % columns) * 200, LEGEND_TOP + Math.floor(place / columns) * 18];
    return markup`${stroke(points.map((point, at) => markup`${at ? "L" : "M"}${x(point.x)} ${y(point.y)}`))}${marks}
${stroke([markup`M${keyX} ${keyY - 4}h26`])}<text x="${keyX + 32}" y="${keyY}">${shorten(name, 56)}</text>
`;
  });

  return figure(
    chart.title,
    LEGEND_TOP + Math.ceil(drawn.length / columns) * 18 - 6,
    markup`${y.ticks(5).map((tick) => markup`${grid(markup`M${LEFT} ${y(tick)}H${RIGHT}`)}<text x="${LEFT - 6}" y="${y(tick) + 4}" text-anchor="end">${100 * tick}%</text>`)}
${ticks.map((tick) => markup`${grid(markup`M${x(tick)} ${TOP}V${BOTTOM}`)}<text x="${x(tick)}" y="${BOTTOM + 16}" text-anchor="middle">${String(Number(tick.toPrecision(6)))}</text>`)}
<text x="${(LEFT + RIGHT) / 2}" y="${BOTTOM + 35}" text-anchor="middle">${chart.x.label}</text>
<text transform="translate(12 ${(TOP + BOTTOM) / 2}) rotate(-90)" text-anchor="middle">${chart.y.label}</text>
${lines}`,
  );
}
