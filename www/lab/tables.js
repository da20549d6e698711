// Tables of text.
import { el } from "../ui/dom.js";

/**
 * A table's head and body. Each row's first cell is its heading.
 * @param {{ header: string[], rows: string[][] }} table
 */
export function tableParts({ header, rows }) {
  const row = (/** @type {string[]} */ [name = "", ...cells]) =>
    el("tr", {}, el("th", { scope: "row" }, name), ...cells.map((cell) => el("td", {}, cell)));
  return [
    el("thead", {}, el("tr", {}, ...header.map((heading) => el("th", { scope: "col" }, heading)))),
    el("tbody", {}, ...rows.map(row)),
  ];
}
