// Lists of files, each folded under a line that counts them.
import { el } from "./dom.js";

/**
 * Every note is listed, however many there are. With none there is nothing to show.
 * @param {string} heading
 * @param {string[]} notes
 */
export function noteList(heading, notes) {
  if (notes.length === 0) return [];
  const list = el("ul");
  for (const note of notes) list.append(el("li", {}, note));
  const box = el("section", { className: "scrolls", tabIndex: 0, ariaLabel: heading }, list);
  return [el("details", {}, el("summary", {}, heading), box)];
}
