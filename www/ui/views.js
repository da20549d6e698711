// Shows the part of the page that the address names: elements list their views in `data-views`.
import { clearProblem } from "./notices.js";

const TITLES = { recognise: "Recognise", unlock: "Unlock", albums: "Albums", lab: "Lab" };

/** @typedef {keyof typeof TITLES} View */

export function currentView() {
  const name = location.hash.slice(1);
  return /** @type {View} */ (Object.hasOwn(TITLES, name) ? name : "recognise");
}

/** Whether the view has the camera and the stage. */
export const isLiveView = () => ["recognise", "unlock"].includes(currentView());

/** @param {() => unknown} listener */
export const onViewChange = (listener) => addEventListener("hashchange", listener);

function show() {
  const view = currentView();
  document.title = `${TITLES[view]} · ownface`;
  for (const part of document.querySelectorAll("[data-views]")) {
    part.toggleAttribute("hidden", !part.matches(`[data-views~="${view}"]`));
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.matches(`[href="#${view}"]`) ? "page" : "false");
  }
}

export function startViews() {
  onViewChange(show);
  onViewChange(clearProblem);
  show();
}
