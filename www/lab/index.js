// The lab: loads a set of faces, trains on it, and hands the models to each panel.
import { breathe, byId, counted, el, onFiles } from "../ui/dom.js";
import { onDrop } from "../ui/drop.js";
import { clearProblem } from "../ui/notices.js";
import { offers } from "../ui/offers.js";
import { currentView } from "../ui/views.js";
import { showBases } from "./basis.js";
import { cancelComparison, compareOn, startCompare } from "./compare.js";
import { drawSet } from "./drawn-set.js";
import { trainModels } from "./models.js";
import { showProbes } from "./probes.js";
import { progressBar } from "./progress.js";
import { showScatter } from "./scatter.js";
import { fetchSet, readSet } from "./sets.js";

/** @import { Job } from "./progress.js" */
/** @import { FaceSet } from "./sets.js" */

const MOST_NOTES = 200;

const progress = progressBar("set-progress");
const framing = byId("framing", HTMLSelectElement);
const summary = byId("set-summary");
const invitation = summary.textContent;

/** @type {import("../ui/drop.js").PlacedFile[] | undefined} The visitor's own folder, while it is the set. */
let folder;

/** @param {string[]} notes */
function showNotes(notes) {
  const details = byId("set-notes");
  const items = notes.slice(0, MOST_NOTES).map((note) => el("li", {}, note));
  if (notes.length > MOST_NOTES) items.push(el("li", {}, `And ${notes.length - MOST_NOTES} more.`));
  details.replaceChildren(el("summary", {}, `Left out ${counted(notes.length, "file")}`), el("ul", {}, ...items));
  details.hidden = notes.length === 0;
}

/** @param {boolean} hasResults */
function showResults(hasResults) {
  byId("lab-results").hidden = !hasResults;
  byId("lab-preview").hidden = hasResults;
}

/**
 * One card at a time, since laying out all of them at once would hold up the page.
 * @param {AbortSignal} signal
 */
async function revealResults(signal) {
  const cards = [...byId("lab-results").children];
  for (const card of cards) card.toggleAttribute("hidden", true);
  showResults(true);
  for (const card of cards) {
    card.toggleAttribute("hidden", false);
    card.getBoundingClientRect();
    await breathe();
    signal.throwIfAborted();
  }
}

/** @param {(job: Job) => Promise<FaceSet>} read */
function load(read) {
  cancelComparison();
  clearProblem();
  showResults(false);
  showNotes([]);
  summary.textContent = invitation;
  return progress.run(async (job) => {
    const { about, faces, notes } = await read(job);
    job.signal.throwIfAborted();
    showNotes(notes);
    const models = await trainModels(faces, job);
    job.report("Drawing");
    await showBases(models, job.signal);
    await showScatter(models, job.signal);
    await showProbes(models, job.signal);
    await revealResults(job.signal);
    const people = counted(models.eigenfaces.info.labels.length, "person", "people");
    summary.textContent = `${counted(faces.length, "image")} of ${people}, trained on the first half of each person's. ${about}.`;
    compareOn(faces);
  });
}

/** @param {import("../ui/drop.js").PlacedFile[]} files */
function loadFolder(files) {
  folder = files;
  return load((job) => readSet(files, framing.value, job));
}

/**
 * @param {HTMLElement} button
 * @param {(job: Job) => Promise<FaceSet>} read
 */
function offerSet(button, read) {
  button.hidden = false;
  button.addEventListener("click", () => {
    folder = undefined;
    load(read);
  });
}

export async function startLab() {
  const input = byId("folder-files", HTMLInputElement);
  byId("choose-folder").addEventListener("click", () => input.click());
  onFiles(input, (files) => loadFolder(files.map((file) => ({ path: file.webkitRelativePath || file.name, file }))));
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
