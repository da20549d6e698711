// The lab: loads a set of faces, trains on it, and hands the models to each panel.
import { breathe, byId, counted, onFiles } from "../ui/dom.js";
import { onDrop, placed } from "../ui/drop.js";
import { noteList } from "../ui/notes.js";
import { clearProblem } from "../ui/notices.js";
import { offers } from "../ui/offers.js";
import { progressBar } from "../ui/progress.js";
import { currentView } from "../ui/views.js";
import { showBases } from "./basis.js";
import { cancelComparison, compareOn, startCompare } from "./compare.js";
import { drawSet } from "./drawn-set.js";
import { trainModels } from "./models.js";
import { showProbes } from "./probes.js";
import { showScatter } from "./scatter.js";
import { fetchSet, readSet, tidySet } from "./sets.js";

/** @import { Job } from "../ui/progress.js" */
/** @import { FaceSet, ReadFaces } from "./sets.js" */

const progress = progressBar("set-progress");
const framing = byId("framing", HTMLSelectElement);
const results = byId("lab-results");
const summary = byId("set-summary");
const invitation = summary.textContent;

/** @type {import("../ui/drop.js").PlacedFile[] | undefined} The visitor's own folder, while it is the set. */
let folder;

/** @param {Pick<FaceSet, "leftOut" | "fitted">} set */
function showNotes({ leftOut, fitted }) {
  const lists = [
    ...noteList(`Left out ${counted(leftOut.length, "file")}`, leftOut),
    ...noteList(`Fitted ${counted(fitted.length, "crop")} of another shape`, fitted),
  ];
  byId("set-notes").replaceChildren(...lists);
}

/**
 * One card at a time, since laying out all of them at once would hold up the page.
 * @param {AbortSignal} signal
 */
async function revealResults(signal) {
  const cards = [...results.children];
  for (const card of cards) card.toggleAttribute("hidden", true);
  results.hidden = false;
  for (const card of cards) {
    card.toggleAttribute("hidden", false);
    card.getBoundingClientRect();
    await breathe();
    signal.throwIfAborted();
  }
}

/** @param {(job: Job) => Promise<ReadFaces>} read */
function load(read) {
  cancelComparison();
  clearProblem();
  results.hidden = true;
  showNotes({ leftOut: [], fitted: [] });
  summary.textContent = invitation;
  return progress.run(async (job) => {
    const set = await tidySet(await read(job), job);
    job.signal.throwIfAborted();
    showNotes(set);
    if (set.faces.length === 0) throw new Error(`None of the files can be used. ${set.leftOut[0]}`);
    const models = await trainModels(set, job);
    job.report("Drawing");
    await showBases(models, job.signal);
    await showScatter(models, job.signal);
    await showProbes(models, job.signal);
    await revealResults(job.signal);
    const people = counted(models.eigenfaces.info.labels.length, "person", "people");
    summary.textContent = `${counted(set.faces.length, "image")} of ${people}, trained on the first half of each person's. ${set.about}.`;
    compareOn(set);
  });
}

/** @param {import("../ui/drop.js").PlacedFile[]} files */
function loadFolder(files) {
  folder = files;
  return load((job) => readSet(files, framing.value, job));
}

/**
 * @param {HTMLElement} button
 * @param {(job: Job) => Promise<ReadFaces>} read
 */
function offerSet(button, read) {
  button.hidden = false;
  button.addEventListener("click", () => {
    folder = undefined;
    load(read);
  });
}

export async function startLab() {
  onFiles("choose-folder", "folder-files", (files) => loadFolder(files.map(placed)));
  onDrop(() => currentView() === "lab", loadFolder);
  framing.addEventListener("change", () => folder && loadFolder(folder));
  offerSet(byId("drawn-set"), drawSet);
  startCompare();

  const { set } = await offers;
  byId("drawn-set").classList.toggle("primary", !set);
  if (!set) return;
  byId("sample-set").textContent = `Use the ${set.name} set`;
  offerSet(byId("sample-set"), async (job) => {
    const read = await readSet(await fetchSet(set.files, job), "crops", job);
    return { ...read, about: set.credit };
  });
}
