// Messages to the visitor. A problem stays until it is dismissed or its cause is tried again; news goes away by itself.
import { button, byId, el } from "./dom.js";
import { hasCode, messageOf } from "./messages.js";

const [NEWS_MS, NEWS_WITH_ACTION_MS] = [7000, 20_000];

const retries = new EventTarget();

/**
 * @param {HTMLElement} place
 * @param {string} text
 * @param {HTMLElement[]} actions
 */
function show(place, text, actions) {
  const notice = el("div", { className: "notice" }, el("p", {}, text), ...actions);
  notice.append(button("Dismiss", () => notice.remove(), { className: "small plain" }));
  place.replaceChildren(notice);
  return notice;
}

/**
 * @param {string} text
 * @param {HTMLElement[]} actions
 */
export function warn(text, ...actions) {
  byId("news").replaceChildren();
  show(byId("problem"), text, actions);
}

export const clearProblem = () => byId("problem").replaceChildren();

/**
 * @param {string} text
 * @param {HTMLElement[]} actions
 */
export function tell(text, ...actions) {
  const notice = show(byId("news"), text, actions);
  setTimeout(() => notice.remove(), actions.length ? NEWS_WITH_ACTION_MS : NEWS_MS);
}

/** @param {() => unknown} listener Loads again what it could not. */
export const onRetry = (listener) => retries.addEventListener("retry", listener);

export const retryButton = () =>
  button("Try again", () => {
    clearProblem();
    retries.dispatchEvent(new Event("retry"));
  });

/** Whatever a handler throws ends up here. */
export function startNotices() {
  addEventListener("unhandledrejection", (event) => {
    const { reason } = event;
    const isCancelled = hasCode(reason, "cancelled") || reason?.name === "AbortError";
    if (!isCancelled) warn(messageOf(reason), ...(hasCode(reason, "bad-model") ? [retryButton()] : []));
    // Only a bug, such as a TypeError, is left for the console too.
    if (isCancelled || reason?.name === "OwnfaceError" || reason?.name === "Error") event.preventDefault();
  });
}
