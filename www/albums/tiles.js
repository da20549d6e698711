// A list of tiles that is drawn a page at a time, so that thousands cost nothing until they are asked for.
import { byId, el } from "../ui/dom.js";
import { faceAt } from "./library.js";

const PAGE = 48;

/** @param {import("ownface").FacePlace} place */
export function portraitAt(place) {
  const src = URL.createObjectURL(faceAt(place).portrait);
  return el("img", { src, alt: "", onload: () => URL.revokeObjectURL(src) });
}

/**
 * @template Item
 * @param {{ list: string, more: string }} ids Of the list, and of the button that lengthens it.
 * @param {(item: Item) => { content: Node[], caption: string }} draw The caption stands beside a box to tick.
 * @param {() => unknown} onTick
 */
export function tileList(ids, draw, onTick) {
  const [list, more] = [byId(ids.list), byId(ids.more)];
  /** @type {Item[]} */
  let items = [];
  /** @type {Set<Item>} */
  const ticked = new Set();

  /** @param {Item} item */
  function tile(item) {
    const { content, caption } = draw(item);
    const box = el("input", { type: "checkbox", checked: ticked.has(item) });
    box.onchange = () => {
      if (!ticked.delete(item)) ticked.add(item);
      onTick();
    };
    return el("li", {}, ...content, el("label", { className: "check" }, box, caption));
  }

  function lengthen() {
    list.append(...items.slice(list.children.length, list.children.length + PAGE).map(tile));
    more.hidden = list.children.length === items.length;
  }
  more.addEventListener("click", lengthen);

  return {
    ticked,
    /** @param {Item[]} shown */
    show(shown) {
      items = shown;
      list.replaceChildren();
      lengthen();
      onTick();
    },
  };
}
