// The padlock and its words, with a count of the seconds that a name has to wait after failures.
import { byId, setText } from "../ui/dom.js";

const TITLES = { locked: "Locked", checking: "Checking…", unlocked: "Unlocked", refused: "Still locked" };
const TICK_MS = 250;

const lock = byId("lock");
const button = byId("unlock-button");
const who = byId("unlock-name", HTMLSelectElement);

/** @type {Map<string, number>} When each name may try again, by `Date.now()`. */
const waits = new Map();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let ticking;

export const isChecking = () => lock.dataset.state === "checking";

function tick() {
  clearTimeout(ticking);
  const seconds = Math.ceil(((waits.get(who.value) ?? 0) - Date.now()) / 1000);
  setText(byId("lock-wait"), seconds > 0 ? `Too many attempts have failed. Try again in ${seconds} s.` : "");
  if (seconds > 0) ticking = setTimeout(tick, TICK_MS);
}

/**
 * @param {keyof typeof TITLES} state
 * @param {string} detail
 */
export function showLock(state, detail) {
  lock.dataset.state = state;
  byId("lock-state").textContent = TITLES[state];
  byId("lock-detail").textContent = detail;
  button.textContent = state === "checking" ? "Cancel" : "Unlock";
  button.classList.toggle("primary", state !== "checking");
  tick();
}

/**
 * @param {string} name
 * @param {import("ownface").UnlockResult} result
 */
export function showOutcome(name, { unlocked, reason, message, retryAfter }) {
  if (retryAfter > 0) waits.set(name, Date.now() + retryAfter);
  // The wait has a line of its own, which counts down.
  const cause = reason === "locked-out" ? "" : message.replace(/ Try again.*/, "");
  showLock(unlocked ? "unlocked" : "refused", unlocked ? `Welcome, ${name}.` : cause);
  lock.scrollIntoView({ block: "nearest" });
}

/** @param {string[]} names Everyone who is enrolled. A wait ends with its person. */
export function keepWaitsOf(names) {
  for (const name of waits.keys()) if (!names.includes(name)) waits.delete(name);
}
