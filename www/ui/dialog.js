// One modal dialog, for every question that the page asks.
import { byId } from "./dom.js";
import { messageOf } from "./notices.js";

const dialog = byId("dialog", HTMLDialogElement);
const form = byId("dialog-form", HTMLFormElement);
const confirm = byId("dialog-confirm", HTMLButtonElement);
const problem = byId("dialog-problem");

/**
 * Stays open until `act` has succeeded or the user gives up, and says which.
 * @param {{ title: string, text: string, action: string, fields?: HTMLInputElement[], danger?: boolean }} question
 * @param {() => Promise<unknown>} act What it throws is shown in the dialog.
 * @returns {Promise<boolean>}
 */
export function ask({ title, text, action, fields = [], danger = false }, act) {
  byId("dialog-title").textContent = title;
  byId("dialog-text").textContent = text;
  problem.textContent = "";
  Object.assign(confirm, { textContent: action, className: danger ? "primary danger" : "primary" });
  for (const input of form.querySelectorAll("input")) {
    input.disabled = !fields.includes(input);
    input.parentElement?.toggleAttribute("hidden", input.disabled);
  }

  /** @type {Promise<boolean>} */
  let outcome = Promise.resolve(false);
  const attempt = async () => {
    form.setAttribute("aria-busy", "true");
    problem.textContent = "";
    try {
      await act();
      dialog.close();
      return true;
    } catch (error) {
      problem.textContent = messageOf(error);
      fields[0]?.select();
      return false;
    } finally {
      form.removeAttribute("aria-busy");
    }
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!form.hasAttribute("aria-busy")) outcome = attempt();
  };
  byId("dialog-cancel").onclick = () => dialog.close();
  form.reset();
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      // No passphrase stays in the page.
      form.reset();
      resolve(outcome);
    };
  });
}
