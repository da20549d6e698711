// The overview of the albums: naming, finding and merging them.
import { toCsv } from "ownface/report";
import { button, byId, counted, download, el, onFiles } from "../ui/dom.js";
import { clearProblem, tell } from "../ui/notices.js";
import { closeAlbum, openAlbum } from "./album.js";
import { events, faceAt, groupLike, library, merge } from "./library.js";
import { portraitAt, tileList } from "./tiles.js";

/** @import { Group } from "./library.js" */

const search = byId("album-search", HTMLInputElement);
const mergeButton = byId("album-merge", HTMLButtonElement);

/** @param {Group} group */
function draw(group) {
  const { places } = group;
  const number = library.groups.indexOf(group) + 1;
  const cover = button("", () => openAlbum(group), { className: "cover", label: `Open album ${number}` });
  cover.append(...places.slice(0, places.length < 4 ? 1 : 4).map(portraitAt));
  const name = el("input", { value: group.name, placeholder: "Add a name", maxLength: 100, dir: "auto" });
  name.setAttribute("aria-label", `Name of album ${number}`);
  name.oninput = () => Object.assign(group, { name: name.value.trim().normalize() });
  return { content: [cover, name], caption: counted(places.length, "photo") };
}

const tiles = tileList({ list: "groups", more: "more-groups" }, draw, () => {
  mergeButton.disabled = tiles.ticked.size < 2;
});

function render() {
  const wanted = search.value.trim().normalize().toLocaleLowerCase();
  const shown = library.groups.filter(({ name }) => name.toLocaleLowerCase().includes(wanted));
  byId("no-groups").textContent = shown.length ? "" : "No album has that name.";
  tiles.show(shown);
}

function saveCsv() {
  const rows = library.groups.flatMap(({ name, places }, index) =>
    places.map(faceAt).map(({ path, box: { x, y, width, height } }) => {
      return [index + 1, name, path, ...[x, y, width, height].map(Math.round)];
    }),
  );
  download("albums.csv", toCsv([["album", "name", "photo", "x", "y", "width", "height"], ...rows]));
}

/** @param {File} file */
async function findBy(file) {
  clearProblem();
  const group = await groupLike(file);
  if (group) openAlbum(group);
  else tell(`The face in ${file.name} is in none of these albums.`);
}

export function startGroups() {
  events.addEventListener("change", () => {
    tiles.ticked.clear();
    closeAlbum();
    render();
  });
  search.addEventListener("input", render);
  mergeButton.addEventListener("click", () => {
    const { size } = tiles.ticked;
    merge(library.groups.filter((group) => tiles.ticked.has(group)));
    tell(`Merged ${size} albums.`);
  });
  byId("album-csv").addEventListener("click", saveCsv);
  onFiles("album-example", "album-example-file", ([file]) => file && findBy(file));
}
