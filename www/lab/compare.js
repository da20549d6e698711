// The form that compares methods on the loaded set.
import { evaluate } from "ownface/classic";
import { summary } from "ownface/report";
import { byId, el, setText } from "../ui/dom.js";
import { clearProblem } from "../ui/notices.js";
import { progressBar } from "../ui/progress.js";
import { showComparison } from "./comparison.js";
import { CONTENDERS, prepareContenders } from "./contenders.js";
import { byPerson } from "./models.js";

/** @import { Protocol, TrainOptions } from "ownface/classic" */
/** @import { Face, FaceSet } from "./sets.js" */

const OUTDATED =
  "The settings have changed. The figures and files below are from the earlier ones: press Compare to update them.";

const form = byId("compare", HTMLFormElement);
const progress = progressBar("compare-progress");

/** The state of the controls when the last comparison began. */
let compared = "";

const stateOfControls = () => JSON.stringify([...new FormData(form)]);

/** Says so while the figures on show are not those of the controls above them. */
function markOutdated() {
  const isOutdated = !byId("comparison").hidden && stateOfControls() !== compared;
  byId("comparison").classList.toggle("outdated", isOutdated);
  setText(byId("compare-outdated"), isOutdated ? OUTDATED : "");
}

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
    sweeps: true,
    componentCounts: isThorough ? undefined : [],
  };
}

function hideComparison() {
  byId("compare-summary").textContent = "";
  byId("comparison").hidden = true;
  markOutdated();
}

/**
 * @param {FaceSet} set
 * @param {import("../ui/progress.js").Job} job
 */
async function compare(set, job) {
  const names = new FormData(form).getAll("contender").map(String);
  if (names.length === 0) throw new Error("Tick at least one method.");
  hideComparison();
  compared = stateOfControls();
  const protocol = chosenProtocol(set.faces);
  const options = /** @type {TrainOptions} */ (
    Object.fromEntries(["preset", "lighting", "classifier"].map((id) => [id, choice(id)]))
  );
  const evaluation = await evaluate(set.faces, {
    ...protocol,
    methods: await prepareContenders(names, options, set.faces, job),
    about: set.about,
    signal: job.signal,
    onProgress: ({ stage, done, total }) => job.report(stage === "images" ? "Reading" : "Testing", done, total),
  });
  // A control may have been changed meanwhile.
  await showComparison(evaluation, set, job.signal).finally(markOutdated);
  byId("compare-summary").textContent = summary(evaluation);
}

export function cancelComparison() {
  progress.cancel();
  hideComparison();
}

/**
 * Compares at once, and again whenever the form is sent.
 * @param {FaceSet} set
 */
export function compareOn(set) {
  const run = () => progress.run((job) => compare(set, job));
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
  form.addEventListener("change", markOutdated);
}
