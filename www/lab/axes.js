// The frame of a scatter plot: two scales, with their ticks and names.
import { svg } from "../ui/dom.js";

const [WIDTH, HEIGHT] = [400, 300];
const [LEFT, RIGHT, TOP, BOTTOM] = [66, WIDTH - 1, 1, HEIGHT - 44];
/** Keeps the outermost dots, and the numbers of the ticks, off the frame. */
const INSET = 18;

/**
 * Maps the range of `values` onto a side of the plot, with up to five round ticks.
 * @param {number[]} values
 * @param {number} start
 * @param {number} end
 */
function scaleFor(values, start, end) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const span = most - least;
  if (span === 0) return { place: () => (start + end) / 2, ticks: [] };
  const power = 10 ** Math.floor(Math.log10(span / 5));
  const step = power * ([1, 2, 5].find((factor) => factor * power > span / 5) ?? 10);
  const first = Math.ceil(least / step);
  return {
    place: (/** @type {number} */ value) => start + ((end - start) * (value - least)) / span,
    ticks: Array.from({ length: Math.floor(most / step) - first + 1 }, (_, index) => (first + index) * step),
  };
}

/** @param {number} tick */
const shown = (tick) => String(Number(tick.toPrecision(3)));

/**
 * `across` and `up` place a point, and `draw` makes the plot from the axes' names and the dots.
 * @param {{ x: number, y: number }[]} points
 */
export function axesFor(points) {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [scaleFor(xs, LEFT + INSET, RIGHT - INSET), scaleFor(ys, BOTTOM - INSET, TOP + INSET)];
  /** @type {(xName: string, yName: string, dots: Element[]) => Element} */
  const draw = (xName, yName, dots) =>
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "scatter" },
      svg("path", { d: `M${LEFT} ${TOP}H${RIGHT}V${BOTTOM}H${LEFT}Z` }),
      ...x.ticks.flatMap((tick) => [
        svg("path", { d: `M${x.place(tick)} ${TOP}V${BOTTOM}` }),
        svg("text", { x: x.place(tick), y: BOTTOM + 17 }, shown(tick)),
      ]),
      ...y.ticks.flatMap((tick) => [
        svg("path", { d: `M${LEFT} ${y.place(tick)}H${RIGHT}` }),
        svg("text", { x: LEFT - 6, y: y.place(tick) + 4, class: "end" }, shown(tick)),
      ]),
      svg("text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 6 }, xName),
      svg("text", { transform: `translate(14 ${(TOP + BOTTOM) / 2}) rotate(-90)` }, yName),
      ...dots,
    );
  return { across: x.place, up: y.place, draw };
}
