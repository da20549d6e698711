// A face redrawn from its first few eigenfaces, with a slider for how many.
import { byId, counted, el } from "../ui/dom.js";
import { canvasOf, thumbnail } from "../ui/pictures.js";
import { figure, percent } from "./figures.js";

const slider = byId("components", HTMLInputElement);

/**
 * @param {import("./models.js").Models} models
 * @param {import("./sets.js").Face} probe
 * @param {AbortSignal} signal
 */
export async function showRedrawn({ eigenfaces }, probe, signal) {
  const [features, { eigenvalues, totalVariance }, original] = await Promise.all([
    eigenfaces.features(probe.image),
    eigenfaces.basis(),
    thumbnail(probe.image),
  ]);
  signal.throwIfAborted();
  slider.max = String(features.length);
  const left = figure(original, "The picked face", el("bdi", {}, probe.label));

  async function redraw() {
    const count = slider.valueAsNumber;
    const picture = canvasOf(await eigenfaces.reconstruct(features.subarray(0, count)));
    signal.throwIfAborted();
    const used = counted(count, "eigenface");
    const share = percent(eigenvalues.subarray(0, count).reduce((sum, value) => sum + value, 0) / totalVariance);
    byId("redrawn").replaceChildren(
      left,
      figure(picture, "The face redrawn", count ? `From ${used}` : "The mean face"),
    );
    byId("variance").textContent = `${count} of ${features.length}, with ${share} of the training faces' variance.`;
    slider.setAttribute("aria-valuetext", `${used}, ${share} of the variance`);
  }
  slider.addEventListener("input", redraw, { signal });
  await redraw();
}
