// Messages to the visitor. A problem stays until it is dismissed; news goes away by itself.
import { byId, el } from "./dom.js";

const NEWS_MS = 7000;

/**
 * @param {HTMLElement} place
 * @param {string} text
 * @param {HTMLElement[]} actions
 */
function show(place, text, ...actions) {
  const notice = el("div", { className: "notice" }, el("p", {}, text), ...actions);
  notice.append(el("button", { className: "small plain", onclick: () => notice.remove() }, "Dismiss"));
  place.replaceChildren(notice);
  return notice;
}

/**
 * @param {string} text
 * @param {HTMLElement[]} actions
 */
export function warn(text, ...actions) {
  byId("news").replaceChildren();
  show(byId("problem"), text, ...actions);
}

export const clearProblem = () => byId("problem").replaceChildren();

/** @param {string} text */
export function tell(text) {
  clearProblem();
  const notice = show(byId("news"), text);
  setTimeout(() => notice.remove(), NEWS_MS);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Whether this is an ownface error with that code.
 * @param {unknown} error
 * @param {import("ownface").ErrorCode} code
 */
export const hasCode = (error, code) => Object(error).code === code;

/** Whatever a handler throws ends up here. ownface's messages name the cause and the fix, so they are shown as they are. */
export function startNotices() {
  addEventListener("unhandledrejection", (event) => {
    const { reason } = event;
    const isCancelled = hasCode(reason, "cancelled") || reason?.name === "AbortError";
    if (!isCancelled) warn(messageOf(reason));
    // Only a bug, such as a TypeError, is left for the console too.
    if (isCancelled || reason?.name === "OwnfaceError" || reason?.name === "Error") event.preventDefault();
  });
}
