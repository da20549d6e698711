// Shows an evaluation as a table and plots, and offers it as files.
import { confusionCsv, plots, reportHtml, resultsCsv, table } from "ownface/report";
import { breathe, byId, download, el } from "../ui/dom.js";

/** @import { Evaluation } from "ownface/classic" */

/** @param {Evaluation} evaluation */
function showTable(evaluation) {
  const { header, rows, key } = table(evaluation);
  const row = (/** @type {string[]} */ [name = "", ...cells]) =>
    el("tr", {}, el("th", { scope: "row" }, name), ...cells.map((cell) => el("td", {}, cell)));
  byId("table").replaceChildren(
    el("thead", {}, el("tr", {}, ...header.map((heading) => el("th", { scope: "col" }, heading)))),
    el("tbody", {}, ...rows.map(row)),
  );
  byId("table-key").textContent = key.join(" ");
}

/**
 * @param {Evaluation} evaluation
 * @param {AbortSignal} signal
 */
export async function showComparison(evaluation, signal) {
  showTable(evaluation);
  byId("save-results").onclick = () => download("results.csv", resultsCsv(evaluation));
  byId("save-confusion").onclick = () => download("confusion.csv", confusionCsv(evaluation));
  byId("save-report").onclick = () => download("report.html", reportHtml(evaluation));
  byId("curves").replaceChildren();
  byId("matrices").replaceChildren();
  byId("comparison").hidden = false;
  await breathe();
  for (const { kind, svg } of plots(evaluation)) {
    await breathe();
    signal.throwIfAborted();
    // ownface has escaped the names in it.
    byId(kind === "confusion" ? "matrices" : "curves").insertAdjacentHTML("beforeend", svg);
  }
}
