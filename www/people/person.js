// One person's row in the list: their samples, and renaming, merging and forgetting them.
import { ask } from "../ui/dialog.js";
import { button, byId, counted, el } from "../ui/dom.js";
import { flawsOf } from "../ui/messages.js";
import { tell } from "../ui/notices.js";
import { canvasOf } from "../ui/pictures.js";
import * as edits from "./edits.js";
import { METHODS, USUAL } from "./methods.js";
import * as roster from "./roster.js";

/** @import { Person } from "./roster.js" */

/** @type {Set<string>} The names whose rows are unfolded. */
const unfolded = new Set();

/**
 * @param {Promise<() => Promise<void>>} removal
 * @param {string} news
 */
async function offerUndo(removal, news) {
  const undo = await removal;
  // The button has gone, and the keyboard's place would go with it.
  byId("people-title").focus();
  tell(
    news,
    button("Undo", () => undo().then(() => tell("Undone."))),
  );
}

/** @param {string} name */
function rename(name) {
  const field = Object.assign(byId("new-name", HTMLInputElement), { defaultValue: name });
  return ask({ title: `Rename ${name}`, text: "", action: "Rename", fields: [field] }, async (commit) => {
    const newName = field.value.trim().normalize();
    if (!newName) throw new Error("Type a name first.");
    commit();
    await edits.rename(name, newName);
  });
}

/** @param {string} name */
function merge(name) {
  const field = byId("other-person", HTMLSelectElement);
  const others = roster.people().filter((person) => person.name !== name);
  field.replaceChildren(...others.map(({ name }) => el("option", { value: name }, name)));
  const text = `Do this only if the two are one person. The samples of ${name} go to the other, whose name stays.`;
  return ask({ title: `Merge ${name}`, text, action: "Merge", fields: [field] }, async (commit) => {
    commit();
    await edits.merge(field.value, name);
  });
}

/** @param {Person} person */
function details({ name, samples }) {
  const rows = samples.map(({ id, quality, picture, method }, index) => {
    const notes = [...(method === USUAL ? [] : [`for ${METHODS[method].label}`]), ...flawsOf(quality)];
    const remove = () => offerUndo(edits.removeSample(id), `Removed a sample of ${name}.`);
    const about = el("span", {}, `Sample ${index + 1}`, el("small", {}, notes.join(", ")));
    const action = button("Remove", remove, {
      className: "small plain",
      label: `Remove sample ${index + 1} of ${name}`,
    });
    return el("li", {}, picture ? canvasOf(picture) : "", about, action);
  });
  const actions = [button("Rename", () => rename(name), { label: `Rename ${name}` })];
  if (roster.people().length > 1) actions.push(button("Merge", () => merge(name), { label: `Merge ${name}` }));
  return [el("ul", { className: "samples" }, ...rows), el("div", { className: "row" }, ...actions)];
}

/** @param {Person} person */
export function personRow(person) {
  const { name, usable } = person;
  const state = usable ? counted(usable, "sample") : "Enrol again to use this method";
  const summary = el("summary", {}, el("bdi", {}, name), el("small", {}, state));
  const folder = el("details", { open: unfolded.has(name) }, summary);
  folder.ontoggle = () => {
    if (folder.open) unfolded.add(name);
    else unfolded.delete(name);
    if (folder.children.length === 1) folder.append(...details(person));
  };
  const forget = () => offerUndo(edits.forget(name), `Forgot ${name}.`);
  return el("li", {}, folder, button("Forget", forget, { className: "small plain", label: `Forget ${name}` }));
}
