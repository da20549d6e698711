// The People card: who is enrolled, what is kept of them, and erasing everything.
import { ask } from "../ui/dialog.js";
import { button, byId, counted } from "../ui/dom.js";
import { hasCode, messageOf } from "../ui/messages.js";
import { retryButton, tell } from "../ui/notices.js";
import * as edits from "./edits.js";
import { personRow } from "./person.js";
import { mayKeepPictures } from "./pictures.js";
import * as roster from "./roster.js";
import { isStoring } from "./stores.js";

const state = byId("no-people");
let shown = "";

function whatIsKept() {
  if (!isStoring()) return "This page may not store data here, so people last only until you leave it.";
  return mayKeepPictures()
    ? "Kept in this browser, encrypted, with a small picture of each sample. Erase everything stops that."
    : "Kept in this browser, encrypted. Enrolling stores numbers and no pictures.";
}

function render() {
  const people = roster.people();
  byId("keeping").textContent = whatIsKept();
  state.textContent = people.length ? "" : "Nobody is enrolled yet.";
  byId("export", HTMLButtonElement).disabled = people.length === 0;
  // Drawing the same list again would lose the keyboard's place in it.
  const outline = JSON.stringify(people, (key, value) => (key === "picture" ? Boolean(value) : value));
  if (shown !== outline) byId("people").replaceChildren(...people.map(personRow));
  shown = outline;
}

/** @param {unknown} error */
function showFailure(error) {
  const repair = async () => tell(`Repaired. ${counted(await edits.repair(), "enrolment")} could not be saved.`);
  state.replaceChildren(
    `${messageOf(error)} `,
    hasCode(error, "bad-gallery") ? button("Repair", repair) : retryButton(),
  );
}

async function eraseEverything() {
  const text = "Everyone who is enrolled in this browser is removed, with any pictures. This cannot be undone.";
  const erase = async (/** @type {() => void} */ commit) => {
    commit();
    await edits.eraseEverything();
  };
  if (await ask({ title: "Erase everything?", text, action: "Erase", danger: true }, erase)) {
    tell("Everything was erased.");
  }
}

export function startList() {
  roster.events.addEventListener("people", render);
  roster.events.addEventListener("failure", (event) => showFailure(/** @type {CustomEvent} */ (event).detail));
  byId("erase").addEventListener("click", eraseEverything);
}
