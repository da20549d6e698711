// One person's photos: looking at them, splitting some off, and enrolling the person.
import { enrolWithCare } from "../people/doubts.js";
import { button, byId, counted } from "../ui/dom.js";
import { clearProblem, tell } from "../ui/notices.js";
import { showFile } from "../ui/pictures.js";
import { faceAt, library, split } from "./library.js";
import { portraitAt, tileList } from "./tiles.js";

/** @import { Group } from "./library.js" */

const SAMPLES = 5;

const photo = byId("album-photo", HTMLImageElement);
const splitButton = byId("album-split", HTMLButtonElement);

/** @type {Group} */
let group = { name: "", places: [] };

/** @param {import("ownface").FacePlace} place */
function draw(place) {
  const { path, file } = faceAt(place);
  const enlarge = async () => {
    await showFile(Object.assign(photo, { alt: path, hidden: false }), file);
    photo.scrollIntoView({ block: "nearest" });
  };
  const cover = button("", enlarge, { className: "cover", label: `Show ${path}` });
  cover.append(portraitAt(place));
  return { content: [cover], caption: path };
}

const tiles = tileList({ list: "album-faces", more: "more-faces" }, draw, () => {
  splitButton.disabled = [0, group.places.length].includes(tiles.ticked.size);
});

/** @param {Group} opened */
export function openAlbum(opened) {
  group = opened;
  tiles.ticked.clear();
  tiles.show(group.places);
  [photo.hidden, byId("album-groups").hidden, byId("album").hidden] = [true, true, false];
  byId("album-title").textContent = `${group.name || "No name yet"}: ${counted(group.places.length, "photo")}`;
  byId("album-title").focus();
}

export function closeAlbum() {
  [byId("album-groups").hidden, byId("album").hidden] = [library.groups.length === 0, true];
}

async function enrol() {
  clearProblem();
  if (!group.name) throw new Error("Give this album a name first, under All albums.");
  const usable = group.places.map(faceAt).sort((a, b) => a.quality.flaws.length - b.quality.flaws.length);
  const best = usable.slice(0, SAMPLES);
  await enrolWithCare(group.name, { images: best.map(({ file }) => file), face: best.map(({ box }) => box) });
}

export function startAlbum() {
  byId("album-back").addEventListener("click", () => {
    closeAlbum();
    byId("album-search").focus({ preventScroll: true });
  });
  byId("album-enrol").addEventListener("click", enrol);
  splitButton.addEventListener("click", () => {
    const places = [...tiles.ticked];
    split(group, places);
    openAlbum(group);
    tell(`Moved ${counted(places.length, "photo")} to a new album.`);
  });
}
