// The "In view" list: each face's name, and its distance against the threshold.
import { METHODS } from "../people/methods.js";
import { chosenMethod } from "../people/roster.js";
import { byId, counted, el, setText } from "../ui/dom.js";
import { drawBoxes, longerSide, STRANGER } from "./stage.js";

/** @import { IdentifiedFace } from "ownface" */
/** @typedef {{ chosen: number, choose: (index: number) => void }} Choice */

/** How long the names must stay the same before a screen reader says them. */
const SETTLE_MS = 600;

const list = byId("faces");
let spoken = "";
/** @type {ReturnType<typeof setTimeout> | undefined} */
let speaking;

/** @param {string} text */
function speakWhenSettled(text) {
  if (text === spoken) return;
  spoken = text;
  clearTimeout(speaking);
  speaking = setTimeout(() => setText(byId("faces-spoken"), text), SETTLE_MS);
}

/**
 * The threshold is always in the middle of the bar.
 * @param {IdentifiedFace} face
 */
function measure({ name, distance, threshold, candidates: [nearest] }) {
  if (!nearest) return [el("small", {}, "Nobody is enrolled yet")];
  const bar = el("span", { className: "bar" });
  bar.style.setProperty("--at", `${Math.min(Math.max((50 * distance) / threshold, 0), 100)}%`);
  const [far, near] = name === null ? ["over", "in doubt at"] : ["known from earlier frames, though over", "within"];
  const relation = distance > threshold ? far : near;
  return [
    bar,
    el("small", {}, `Distance ${distance.toFixed(2)}, ${relation} the threshold of ${threshold.toFixed(2)}`),
  ];
}

/**
 * A method that is trained on the enrolled people has an answer of its own, on its own scale.
 * @param {IdentifiedFace} face
 */
function ownPick({ pick }) {
  const { label, isTrained } = METHODS[chosenMethod()];
  if (!isTrained) return [];
  if (!pick) return [el("small", { className: "pick" }, `${label} need two people to train on`)];
  const distance = ` at ${pick.distance.toFixed(2)} on their own scale`;
  return [
    el("small", { className: "pick" }, `${label}, trained on this device, pick `, el("bdi", {}, pick.name), distance),
  ];
}

/** @param {IdentifiedFace} face */
const titleOf = ({ name, reason }) => name ?? (reason === "unsure" ? "…" : STRANGER);

/** @param {IdentifiedFace} face */
const kindOf = ({ name }) => (name === null ? "stranger" : "known");

/**
 * @param {IdentifiedFace[]} faces
 * @param {number} [chosen] In a photo of several people, the place of the one to enrol.
 */
export function outline(faces, chosen) {
  drawBoxes(
    faces.map((face, index) => ({
      box: face.box,
      label: chosen === undefined ? titleOf(face) : (face.name ?? ""),
      number: chosen === undefined ? undefined : index + 1,
      kind: `${kindOf(face)}${index === chosen ? " chosen" : ""}`,
    })),
  );
}

/**
 * Rows that can be picked stay while their number does, so that neither a click nor the keyboard's place is lost.
 * @param {number} count
 * @param {Choice} [choice]
 */
function prepareRows(count, choice) {
  const about = () => el("span", { className: "about" });
  const pickable = () => el("label", { className: "check" }, el("input", { type: "radio", name: "face" }), about());
  const areKept = choice && list.querySelectorAll("input").length === count;
  if (!areKept)
    list.replaceChildren(...Array.from({ length: count }, () => el("li", {}, (choice ? pickable : about)())));
  for (const [index, radio] of list.querySelectorAll("input").entries()) {
    Object.assign(radio, { checked: index === choice?.chosen, onchange: () => choice?.choose(index) });
  }
  return !areKept;
}

/**
 * @param {IdentifiedFace[]} faces
 * @param {number} minFace What the search was for, as a share of the longer side.
 * @param {Choice} [choice] Lets the user pick one.
 */
export function listFaces(faces, minFace, choice) {
  const areNew = prepareRows(faces.length, choice);
  for (const [index, face] of faces.entries()) {
    const row = /** @type {HTMLElement} */ (list.children[index]);
    const title = el("strong", {}, choice ? `${index + 1} · ` : "", el("bdi", {}, titleOf(face)));
    row.className = kindOf(face);
    row.querySelector(".about")?.replaceChildren(title, ...measure(face), ...ownPick(face));
  }
  if (areNew && choice) list.scrollTop = /** @type {HTMLElement} */ (list.children[choice.chosen]).offsetTop;
  const size = `${Math.round(minFace * longerSide())} px, which is ${Math.round(100 * minFace)}% of the longer side`;
  setText(byId("no-faces"), faces.length ? "" : `No face was found. The search is for faces from ${size}.`);

  const names = faces.flatMap(({ name }) => name ?? []).sort();
  if (names.length < faces.length) names.push(counted(faces.length - names.length, "stranger"));
  speakWhenSettled(`In view: ${names.join(", ") || "nobody"}.`);
}

export function clearFaces(text = "Faces and their names appear here.") {
  list.replaceChildren();
  setText(byId("no-faces"), text);
  speakWhenSettled("");
}
