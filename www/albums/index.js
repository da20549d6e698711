// The Albums view: takes photos in, and says what became of them.

import { byId, counted, onFiles } from "../ui/dom.js";
import { onDrop, placed } from "../ui/drop.js";
import { noteList } from "../ui/notes.js";
import { clearProblem, tell } from "../ui/notices.js";
import { progressBar } from "../ui/progress.js";
import { currentView } from "../ui/views.js";
import { startAlbum } from "./album.js";
import { startGroups } from "./groups.js";
import { add, clear, events, library } from "./library.js";

const progress = progressBar("album-progress");
const summary = byId("album-summary");
const invitation = summary.textContent;

/** @param {import("../ui/drop.js").PlacedFile[]} files */
function addFiles(files) {
  if (!byId("album-progress").hidden)
    return tell("The last photos are still being read. Wait for them, or press Cancel.");
  clearProblem();
  return progress.run((job) => add(files, job));
}

function summarise() {
  const { photos, groups, notes } = library;
  const faces = counted(
    groups.reduce((sum, { places }) => sum + places.length, 0),
    "face",
  );
  const faceless = photos.filter(({ faces }) => faces.length === 0).length;
  const rest = faceless ? ` In ${counted(faceless, "photo")}, no face of 5% of the longer side or more was found.` : "";
  const isEmpty = photos.length + notes.length === 0;
  summary.textContent = isEmpty
    ? invitation
    : `${faces} in ${counted(photos.length, "photo")}, sorted into ${counted(groups.length, "album")}.${rest}`;
  byId("album-clear").hidden = isEmpty;
  byId("album-notes").replaceChildren(...noteList(`Left out ${counted(notes.length, "file")}`, notes));
}

export function startAlbums() {
  const addPicked = (/** @type {File[]} */ files) => addFiles(files.map(placed));
  onFiles("album-folder", "album-folder-files", addPicked);
  onFiles("album-photos", "album-photo-files", addPicked);
  onDrop(() => currentView() === "albums", addFiles);
  byId("album-clear").addEventListener("click", () => {
    progress.cancel();
    clear();
  });
  events.addEventListener("change", summarise);
  startGroups();
  startAlbum();
}
