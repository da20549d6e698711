// Captioned pictures.
import { el } from "../ui/dom.js";

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/**
 * @param {Element} picture
 * @param {string} description For those who cannot see it.
 * @param {(Node | string)[]} caption
 */
export function figure(picture, description, ...caption) {
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", description);
  return el("figure", {}, picture, el("figcaption", {}, ...caption));
}
