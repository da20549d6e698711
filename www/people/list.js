// The People card: who is enrolled, forgetting one of them, and erasing everything.
import { ask } from "../ui/dialog.js";
import { byId, counted, el, latestOnly } from "../ui/dom.js";
import { tell } from "../ui/notices.js";
import { choiceOf, METHODS } from "./methods.js";
import * as roster from "./roster.js";

const nextRender = latestOnly();
let shown = "";

/** @param {string} name */
async function forget(name) {
  await roster.forget(name);
  byId("people-title").focus();
  tell(`Forgot ${name} under every method.`);
}

/** @param {{ name: string, samples: number }} person */
function row({ name, samples }) {
  const detail = samples ? counted(samples, "sample") : "Enrol again to use this method";
  const button = el("button", { className: "small plain", onclick: () => forget(name) }, "Forget");
  button.setAttribute("aria-label", `Forget ${name}`);
  return el("li", {}, el("span", {}, el("bdi", {}, name), el("small", {}, detail)), button);
}

/** @param {import("./methods.js").Choice} method */
function whatIsKept(method) {
  if (!roster.isStoring()) return "This page may not store data here, so people last only until you leave it.";
  return METHODS[method].keepsPictures
    ? "This method refits on pictures, so it keeps a small grey crop of each sample, encrypted, in this browser."
    : "Kept in this browser, encrypted, as numbers and not as pictures.";
}

async function render() {
  const signal = nextRender();
  const [people, faces] = await Promise.all([roster.people(), roster.recognizer()]);
  signal.throwIfAborted();
  byId("keeping").textContent = whatIsKept(choiceOf(faces));
  byId("no-people").textContent = people.length ? "" : "Nobody is enrolled yet.";
  byId("export", HTMLButtonElement).disabled = !people.some(({ samples }) => samples > 0);
  // Drawing the same list again would lose the keyboard's place in it.
  if (shown === JSON.stringify(people)) return;
  shown = JSON.stringify(people);
  byId("people").replaceChildren(...people.map(row));
}

async function eraseEverything() {
  const text = "Everyone who is enrolled in this browser is removed, under every method. This cannot be undone.";
  const question = { title: "Erase everything?", text, action: "Erase", danger: true };
  if (await ask(question, roster.eraseEverything)) tell("Everything was erased.");
}

export function startList() {
  roster.events.addEventListener("people", render);
  // Another tab may have changed the list meanwhile.
  addEventListener("focus", () => shown && render());
  byId("erase").addEventListener("click", eraseEverything);
  roster.recognizer().catch(() => {
    byId("no-people").textContent = "The list could not be opened. Reload, or erase everything to start again.";
  });
}
