// One modal dialog, for every question that the page asks.
import { byId } from "./dom.js";
import { messageOf } from "./messages.js";

/** @typedef {{ title: string, text: string, action: string, fields?: HTMLElement[], danger?: boolean }} Question */

const dialog = byId("dialog", HTMLDialogElement);
const form = byId("dialog-form", HTMLFormElement);
const confirm = byId("dialog-confirm", HTMLButtonElement);
const cancel = byId("dialog-cancel", HTMLButtonElement);
const problem = byId("dialog-problem");

/** @type {Promise<unknown>} */
let earlier = Promise.resolve();

/**
 * Stays open until `act` has succeeded or the visitor gives up, and says which. What `act` throws is shown in the
 * dialog. It calls `commit` before it changes anything: that throws if they have given up, and else takes Cancel away.
 * @param {Question} question
 * @param {(commit: () => void) => Promise<unknown>} [act]
 * @returns {Promise<boolean>}
 */
export function ask(question, act = async () => {}) {
  const answer = earlier.then(() => open(question, act));
  earlier = answer;
  return answer;
}

/** @type {(question: Question, act: (commit: () => void) => Promise<unknown>) => Promise<boolean>} */
function open({ title, text, action, fields = [], danger = false }, act) {
  byId("dialog-title").textContent = title;
  byId("dialog-text").textContent = text;
  problem.textContent = "";
  Object.assign(confirm, { textContent: action, className: danger ? "primary danger" : "primary" });
  for (const field of form.querySelectorAll("label > *")) {
    const isUnused = !fields.some((used) => used === field);
    field.toggleAttribute("disabled", isUnused);
    field.parentElement?.toggleAttribute("hidden", isUnused);
  }

  let [isGivenUp, isDone] = [false, false];
  const commit = () => {
    if (isGivenUp) throw new Error("The visitor gave up.");
    cancel.disabled = true;
  };
  const settle = () => {
    form.removeAttribute("aria-busy");
    cancel.disabled = false;
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.hasAttribute("aria-busy")) return;
    form.setAttribute("aria-busy", "true");
    problem.textContent = "";
    const failure = await act(commit).then(() => undefined, messageOf);
    // The dialog may be asking something else by now.
    if (isGivenUp) return;
    settle();
    isDone = failure === undefined;
    if (isDone) return dialog.close();
    problem.textContent = failure ?? "";
    if (fields[0] instanceof HTMLInputElement) fields[0].select();
  };
  const giveUp = () => {
    isGivenUp = true;
    dialog.close();
  };
  cancel.onclick = giveUp;
  dialog.oncancel = (event) => (cancel.disabled ? event.preventDefault() : giveUp());
  form.reset();
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      isGivenUp = true;
      settle();
      // No passphrase stays in the page.
      form.reset();
      resolve(isDone);
    };
  });
}
