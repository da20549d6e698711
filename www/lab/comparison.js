// Shows an evaluation as tables and plots, and offers it as files.
import {
  confusionCsv,
  notesOn,
  plots,
  reportHtml,
  resultsCsv,
  settings,
  sweeps,
  sweepsCsv,
  table,
} from "ownface/report";
import { breathe, byId, counted, download, el } from "../ui/dom.js";
import { noteList } from "../ui/notes.js";
import { tableParts } from "./tables.js";

/** @import { Evaluation } from "ownface/classic" */

/** @param {Evaluation} evaluation */
function showTable(evaluation) {
  const results = table(evaluation);
  byId("table").replaceChildren(...tableParts(results));
  byId("table-key").textContent = results.key.join(" ");
  byId("compare-settings").replaceChildren(...settings(evaluation).map((line) => el("li", {}, line)));
}

/**
 * Each sweep's values, with a place for its plot.
 * @param {Evaluation} evaluation
 */
function showSweeps(evaluation) {
  const sections = sweeps(evaluation).map(({ kind, title, tables }) => {
    const values = tables.map((one) => el("table", {}, el("caption", {}, one.method), ...tableParts(one)));
    const plot = el("div", { id: `plot-${kind}` });
    return el("section", { className: "sweep ruled", ariaLabel: title }, plot, ...values);
  });
  byId("sweeps").replaceChildren(...sections);
}

/**
 * @param {Evaluation} evaluation
 * @param {string[]} notes For the report.
 */
function offerFiles(evaluation, notes) {
  byId("save-results").onclick = () => download("results.csv", resultsCsv(evaluation));
  byId("save-sweeps").onclick = () => download("training-sizes.csv", sweepsCsv(evaluation));
  byId("save-confusion").onclick = () => download("confusion.csv", confusionCsv(evaluation));
  byId("save-report").onclick = () => download("report.html", reportHtml(evaluation, { notes }));
}

/**
 * @param {Evaluation} evaluation
 * @param {import("./sets.js").FaceSet} set
 * @param {AbortSignal} signal
 */
export async function showComparison(evaluation, set, signal) {
  const { noFace } = notesOn(evaluation, set.faces);
  const images = new Set(evaluation.methods.flatMap((method) => method.noFace)).size;
  showTable(evaluation);
  byId("compare-notes").replaceChildren(...noteList(`A method found no face in ${counted(images, "image")}`, noFace));
  showSweeps(evaluation);
  offerFiles(evaluation, [...noFace, ...set.fitted, ...set.leftOut]);
  byId("curves").replaceChildren();
  byId("matrices").replaceChildren();
  byId("comparison").hidden = false;
  await breathe();
  for (const { kind, svg } of plots(evaluation)) {
    await breathe();
    signal.throwIfAborted();
    const place = document.getElementById(`plot-${kind}`) ?? byId(kind === "confusion" ? "matrices" : "curves");
    // ownface has escaped the names in it.
    place.insertAdjacentHTML("beforeend", svg);
  }
}
