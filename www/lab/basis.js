// The mean face, the eigenfaces and the fisherfaces, as pictures.
import { byId } from "../ui/dom.js";
import { canvasOf } from "../ui/pictures.js";
import { figure, percent } from "./figures.js";

const SHOWN = 10;

/**
 * Zero becomes mid-grey. A unit vector's values average 1 / sqrt(length) in size, and three times that fills the range.
 * @param {Float32Array} vector
 */
function greyLevels(vector) {
  const gain = (128 * Math.sqrt(vector.length)) / 3;
  return new Uint8ClampedArray(vector.map((value) => 128 + gain * value));
}

/**
 * @param {import("./models.js").Models} models
 * @param {AbortSignal} signal
 */
export async function showBases({ eigenfaces, fisherfaces, size }, signal) {
  const [eigen, fisher, mean] = await Promise.all([
    eigenfaces.basis(),
    fisherfaces.basis(),
    eigenfaces.reconstruct([]),
  ]);
  signal.throwIfAborted();
  /** @param {Float32Array} vector */
  const picture = (vector) => canvasOf({ data: greyLevels(vector), ...size });
  byId("eigenfaces").replaceChildren(
    figure(canvasOf(mean), "The mean face", "Mean"),
    ...eigen.vectors.slice(0, SHOWN - 1).map((vector, index) => {
      const share = (eigen.eigenvalues[index] ?? 0) / eigen.totalVariance;
      return figure(picture(vector), `Eigenface ${index + 1}`, percent(share));
    }),
  );
  byId("basis-note").textContent =
    `These pictures come from plain models of ${size.width} × ${size.height} pixels, which the comparison's settings do not change.`;
  byId("fisherfaces").replaceChildren(
    ...fisher.vectors
      .slice(0, SHOWN)
      .map((vector, index) => figure(picture(vector), `Fisherface ${index + 1}`, `No. ${index + 1}`)),
  );
}
