// The people's faces along the first two eigenfaces (PCA), and along the first two fisherfaces (LDA).
import { byId, svg } from "../ui/dom.js";
import { axesFor } from "./axes.js";
import { figure } from "./figures.js";
import { byPerson } from "./models.js";

/** @import { Models } from "./models.js" */

/** More than this cannot be told apart. */
export const MOST_PEOPLE = 40;
const MOST_OF_EACH_KIND = 5;
/** Successive hues that are this far apart never repeat. */
const GOLDEN_ANGLE = 137.5;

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
  const { across, up, draw } = axesFor(points);
  const dots = points.map(({ label, x, y, kind }) => {
    const color = `hsl(${labels.indexOf(label) * GOLDEN_ANGLE} 65% 48%)`;
    const attributes = { cx: across(x), cy: up(y), r: 3, color, class: kind, "data-label": label };
    return svg("circle", attributes, svg("title", {}, label));
  });
  const name = method === "eigenfaces" ? "Eigenface" : "Fisherface";
  const hasSecond = models[method].info.components !== 1;
  return draw(`${name} 1`, hasSecond ? `${name} 2` : `No second ${name.toLowerCase()}`, dots);
}

/**
 * @param {Models} models
 * @param {AbortSignal} signal
 */
export async function showScatter(models, signal) {
  const [pca, lda] = await Promise.all([plot(models, "eigenfaces", signal), plot(models, "fisherfaces", signal)]);
  byId("scatter").replaceChildren(
    figure(pca, "Scatter plot, with eigenface 1 across and eigenface 2 up", "PCA: where faces vary most"),
    figure(lda, "Scatter plot, with fisherface 1 across and fisherface 2 up", "LDA: where people differ most"),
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
