// The "In view" list: each face's name, and its distance against the threshold.
import { byId, counted, el, setText } from "../ui/dom.js";
import { drawBoxes, STRANGER } from "./stage.js";

/** @import { IdentifiedFace } from "ownface" */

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
      label: chosen === undefined ? titleOf(face) : `${index + 1}${face.name ? ` · ${face.name}` : ""}`,
      kind: `${kindOf(face)}${index === chosen ? " chosen" : ""}`,
    })),
  );
}

/**
 * @param {IdentifiedFace[]} faces
 * @param {{ chosen: number, choose: (index: number) => void }} [choice] Lets the user pick one.
 */
export function listFaces(faces, choice) {
  const rows = faces.map((face, index) => {
    const title = el("strong", {}, choice ? `${index + 1} · ` : "", el("bdi", {}, titleOf(face)));
    const text = el("span", { className: "about" }, title, ...measure(face));
    if (!choice) return el("li", { className: kindOf(face) }, text);
    const onchange = () => choice.choose(index);
    const radio = el("input", { type: "radio", name: "face", checked: index === choice.chosen, onchange });
    return el("li", { className: kindOf(face) }, el("label", { className: "check" }, radio, text));
  });
  list.replaceChildren(...rows);
  setText(byId("no-faces"), faces.length ? "" : "No face is in view.");

  const names = faces.flatMap(({ name }) => name ?? []).sort();
  if (names.length < faces.length) names.push(counted(faces.length - names.length, "stranger"));
  speakWhenSettled(`In view: ${names.join(", ") || "nobody"}.`);
}

export function clearFaces(text = "Faces and their names appear here.") {
  list.replaceChildren();
  setText(byId("no-faces"), text);
  speakWhenSettled("");
}
