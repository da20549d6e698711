// A face's LBP codes, and the histogram of each of its cells.
import { byId, svg } from "../ui/dom.js";
import { canvasOf } from "../ui/pictures.js";
import { figure } from "./figures.js";

/**
 * Each cell's histogram, drawn in the cell's place.
 * @param {Float32Array} features The histograms end to end, row by row.
 * @param {[number, number]} grid
 * @param {{ width: number, height: number }} size
 */
function histograms(features, [across, down], { width, height }) {
  const bins = features.length / (across * down);
  const [cellWidth, cellHeight] = [width / across, height / down];
  const cells = Array.from({ length: across * down }, (_, cell) => {
    const [x, y] = [(cell % across) * cellWidth, Math.floor(cell / across) * cellHeight];
    const counts = features.subarray(cell * bins, (cell + 1) * bins);
    const [step, gain] = [(0.88 * cellWidth) / bins, (0.85 * cellHeight) / Math.max(...counts)];
    const outline = Array.from(counts, (count) => `V${y + 0.94 * cellHeight - gain * count}h${step}`).join("");
    const base = y + 0.94 * cellHeight;
    return [
      svg("rect", { x, y, width: cellWidth, height: cellHeight }),
      svg("path", { d: `M${x + 0.06 * cellWidth} ${base}${outline}V${base}Z` }),
    ];
  });
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, class: "histograms" }, ...cells.flat());
}

/**
 * @param {import("./models.js").Models} models
 * @param {import("./sets.js").Face} probe
 * @param {AbortSignal} signal
 */
export async function showLbp({ lbph }, probe, signal) {
  const [codes, features] = await Promise.all([lbph.lbpImage(probe.image), lbph.features(probe.image)]);
  signal.throwIfAborted();
  const grid = lbph.info.grid ?? [1, 1];
  byId("lbp").replaceChildren(
    figure(canvasOf(codes), "The picked face's LBP codes as grey levels", "Codes"),
    figure(
      histograms(features, grid, codes),
      "A histogram of the codes in each cell",
      `Histograms of ${grid.join(" × ")} cells`,
    ),
  );
}
