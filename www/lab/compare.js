// The form that compares methods on the loaded set.
import { evaluate } from "ownface/classic";
import { summary } from "ownface/report";
import { byId, counted, el } from "../ui/dom.js";
import { clearProblem } from "../ui/notices.js";
import { showComparison } from "./comparison.js";
import { CONTENDERS, prepareContenders } from "./contenders.js";
import { byPerson } from "./models.js";
import { progressBar } from "./progress.js";

/** @import { Protocol, TrainOptions } from "ownface/classic" */
/** @import { Face } from "./sets.js" */

const form = byId("compare", HTMLFormElement);
const progress = progressBar("compare-progress");

/** @param {string} id */
const choice = (id) => byId(id, HTMLSelectElement).value;

/**
 * @param {Face[]} faces
 * @returns {Protocol}
 */
function chosenProtocol(faces) {
  const counts = byPerson(faces).map((own) => own.length);
  const typical = counts.sort((a, b) => a - b)[counts.length >> 1] ?? 0;
  const half = Math.max(1, typical >> 1);
  const splits = {
    folds: { folds: 5 },
    first: { first: half },
    random: { random: half },
    leaveOneOut: { leaveOneOut: true },
  };
  const isThorough = byId("thorough", HTMLInputElement).checked;
  return {
    ...splits[/** @type {keyof typeof splits} */ (choice("protocol"))],
    openSet: isThorough,
    sweeps: isThorough,
  };
}

/**
 * @param {Face[]} faces
 * @param {import("./progress.js").Job} job
 */
async function compare(faces, job) {
  const names = new FormData(form).getAll("contender").map(String);
  if (names.length === 0) throw new Error("Tick at least one method.");
  byId("compare-summary").textContent = "";
  byId("comparison").hidden = true;
  const options = /** @type {TrainOptions} */ (
    Object.fromEntries(["preset", "lighting", "classifier"].map((id) => [id, choice(id)]))
  );
  const evaluation = await evaluate(faces, {
    ...chosenProtocol(faces),
    methods: await prepareContenders(names, options, faces, job),
    signal: job.signal,
    onProgress: ({ stage, done, total }) => job.report(stage === "images" ? "Reading" : "Testing", done, total),
  });
  await showComparison(evaluation, job.signal);
  const repeats = evaluation.duplicates.reduce((sum, group) => sum + group.length - 1, 0);
  const left = repeats ? ` Left out ${counted(repeats, "duplicate image")}.` : "";
  byId("compare-summary").textContent = summary(evaluation) + left;
}

export function cancelComparison() {
  progress.cancel();
  byId("compare-summary").textContent = "";
  byId("comparison").hidden = true;
}

/**
 * Compares at once, and again whenever the form is sent.
 * @param {Face[]} faces
 */
export function compareOn(faces) {
  const run = () => progress.run((job) => compare(faces, job));
  form.onsubmit = (event) => {
    event.preventDefault();
    clearProblem();
    run();
  };
  return run();
}

export function startCompare() {
  const boxes = CONTENDERS.map(({ name, isUsual = false }) => {
    const box = el("input", { type: "checkbox", name: "contender", value: name, checked: isUsual });
    return el("label", { className: "check" }, box, name);
  });
  byId("contenders").append(...boxes);
}
