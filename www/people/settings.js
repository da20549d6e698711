// The choice of method and of false match rate.
import { ask } from "../ui/dialog.js";
import { byId, el } from "../ui/dom.js";
import { ALL_METHODS, choiceOf, METHODS } from "./methods.js";
import { hasModel, pickModel } from "./neural-model.js";
import * as roster from "./roster.js";

const method = byId("method", HTMLSelectElement);
const rate = byId("rate", HTMLSelectElement);
const note = byId("method-note");

export const falseMatchRate = () => Number(rate.value);

/** @param {() => unknown} listener */
export const onRateChange = (listener) => rate.addEventListener("change", listener);

function askForModel() {
  const input = byId("model-file", HTMLInputElement);
  const text =
    "The network is not part of ownface. Run “npx ownface model sface” to download it (11 MB), then pick the file. It stays in this browser.";
  return ask({ title: "SFace needs its model", text, action: "Use this model", fields: [input] }, async () => {
    for (const file of input.files ?? []) await pickModel(file);
  });
}

async function showMethod() {
  const faces = await roster.recognizer();
  method.value = choiceOf(faces);
  note.textContent = METHODS[choiceOf(faces)].note;
}

async function changeMethod() {
  const wanted = /** @type {import("./methods.js").Choice} */ (method.value);
  try {
    if (wanted === "neural" && !(await hasModel()) && !(await askForModel())) return;
    note.textContent = "Loading…";
    await roster.useMethod(wanted);
  } finally {
    await showMethod();
  }
}

export function startSettings() {
  method.append(...ALL_METHODS.map((value) => el("option", { value }, METHODS[value].label)));
  note.textContent = "Loading the models…";
  roster.recognizer().catch(() => note.replaceChildren());
  method.addEventListener("change", changeMethod);
  roster.events.addEventListener("method", showMethod);
}
