// The choice of method and of false match rate.
import { ask } from "../ui/dialog.js";
import { byId, el } from "../ui/dom.js";
import { startKeepingPictures } from "./edits.js";
import { ALL_METHODS, METHODS, USUAL } from "./methods.js";
import { hasModel, pickModel } from "./neural-model.js";
import { mayKeepPictures } from "./pictures.js";
import { prefer, preference } from "./preferences.js";
import * as roster from "./roster.js";
import { isStoring, storeOf } from "./stores.js";

/** @import { Choice } from "./methods.js" */

const method = byId("method", HTMLSelectElement);
const rate = byId("rate", HTMLSelectElement);
const note = byId("method-note");

export const falseMatchRate = () => Number(rate.value);

/** @param {() => unknown} listener */
export const onRateChange = (listener) => rate.addEventListener("change", listener);

function askForModel() {
  const input = byId("model-file", HTMLInputElement);
  const text =
    "SFace is a free model of OpenCV's (11 MB) that is not part of this page. Pick its .onnx file, which “npx ownface model sface” downloads. It stays in this browser.";
  return ask({ title: "SFace needs its model", text, action: "Use this model", fields: [input] }, async () => {
    for (const file of input.files ?? []) await pickModel(file);
  });
}

/**
 * Resolves with whether this method can have the pictures that it needs.
 * @param {Choice} wanted
 */
async function askForPictures(wanted) {
  if (wanted === USUAL || mayKeepPictures() || !isStoring()) return true;
  const text = `${METHODS[wanted].label} has to look at the faces again, and so far this page stores only numbers. May it also keep a small picture of each enrolled face? The pictures stay in this browser, encrypted, and go when you forget the person.`;
  return ask({ title: "Keep pictures of faces?", text, action: "Keep pictures" }, async (commit) => {
    commit();
    await startKeepingPictures();
  });
}

/** Before an enrolment: a method that gets no pictures gives way to the usual one. */
export async function settleMethod() {
  if (!(await askForPictures(roster.chosenMethod()))) await roster.useMethod(USUAL);
}

function showMethod() {
  method.value = roster.chosenMethod();
  note.textContent = METHODS[roster.chosenMethod()].note;
}

async function changeMethod() {
  const wanted = /** @type {Choice} */ (method.value);
  note.textContent = "Loading…";
  try {
    await roster.recognizer();
    // The first load shows the method that it starts with.
    [method.value, note.textContent] = [wanted, "Loading…"];
    if (wanted === "neural" && !(await hasModel()) && !(await askForModel())) return;
    // A method with a store of its own has people to show without pictures.
    if (storeOf(wanted) || (await askForPictures(wanted))) await roster.useMethod(wanted);
  } finally {
    showMethod();
  }
}

export function startSettings() {
  method.append(...ALL_METHODS.map((value) => el("option", { value }, METHODS[value].label)));
  method.addEventListener("change", changeMethod);
  roster.events.addEventListener("method", showMethod);
  for (const option of rate.options) if (option.value === preference("rate")) option.selected = true;
  onRateChange(() => prefer("rate", rate.value));
}
