// The people's faces along the first two eigenfaces (PCA), and along the first two fisherfaces (LDA).
import { byId, svg } from "../ui/dom.js";
import { figure } from "./figures.js";
import { byPerson } from "./models.js";

/** @import { Models } from "./models.js" */

/** More than this cannot be told apart. */
export const MOST_PEOPLE = 40;
const MOST_OF_EACH_KIND = 5;
const [WIDTH, HEIGHT, MARGIN] = [480, 320, 16];
/** Successive hues that are this far apart never repeat. */
const GOLDEN_ANGLE = 137.5;

/**
 * Maps the range of `values` onto a side of the plot.
 * @param {number[]} values
 * @param {number} length
 */
function scaleFor(values, length) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return (/** @type {number} */ value) =>
    MARGIN + (length - 2 * MARGIN) * (most > least ? (value - least) / (most - least) : 0.5);
}

/**
 * @param {Models} models
 * @param {"eigenfaces" | "fisherfaces"} method
 * @param {AbortSignal} signal
 */
async function plot(models, method, signal) {
  const labels = models[method].info.labels.slice(0, MOST_PEOPLE);
  const points = [];
  for (const faces of [models.trained, models.unseen]) {
    for (const own of byPerson(faces.filter(({ label }) => labels.includes(label)))) {
      for (const { label, image } of own.slice(0, MOST_OF_EACH_KIND)) {
        // Two people have only one fisherface.
        const [x = 0, y = 0] = await models[method].features(image);
        signal.throwIfAborted();
        points.push({ label, x, y, kind: faces === models.trained ? "trained" : "held-out" });
      }
    }
  }
  const across = scaleFor(
    points.map(({ x }) => x),
    WIDTH,
  );
  const up = scaleFor(
    points.map(({ y }) => y),
    HEIGHT,
  );
  const dots = points.map(({ label, x, y, kind }) => {
    const color = `hsl(${labels.indexOf(label) * GOLDEN_ANGLE} 65% 48%)`;
    const attributes = { cx: across(x), cy: HEIGHT - up(y), r: 3, color, class: kind, "data-label": label };
    return svg("circle", attributes, svg("title", {}, label));
  });
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "scatter" }, ...dots);
}

/**
 * @param {Models} models
 * @param {AbortSignal} signal
 */
export async function showScatter(models, signal) {
  const [pca, lda] = await Promise.all([plot(models, "eigenfaces", signal), plot(models, "fisherfaces", signal)]);
  byId("scatter").replaceChildren(
    figure(pca, "Scatter plot along the first two eigenfaces", "PCA: where faces vary most"),
    figure(lda, "Scatter plot along the first two fisherfaces", "LDA: where people differ most"),
  );
}

/** @param {string} label */
export function markPerson(label) {
  for (const dot of byId("scatter").querySelectorAll("circle")) {
    const isPicked = dot.dataset.label === label;
    dot.classList.toggle("picked", isPicked);
    dot.setAttribute("r", isPicked ? "6.5" : "3");
    if (isPicked) dot.parentNode?.append(dot);
  }
}
