// The stage shows a video or a photo, with boxes around faces and a prompt over it.
import { byId, el, latestOnly, setText } from "../ui/dom.js";

export const video = byId("video", HTMLVideoElement);
export const photo = byId("photo", HTMLImageElement);

const stage = byId("stage");
const boxes = byId("boxes");

/** What a face without a name is called. It is also drawn differently, since any text can be a name. */
export const STRANGER = "Stranger";

const nextActivity = latestOnly();

/** Ends whatever the stage was doing. The signal ends with the next call. */
export function takeStage() {
  drawBoxes([]);
  showPrompt("");
  showTiming("");
  return nextActivity();
}

export const showing = () => /** @type {"nothing" | "video" | "photo"} */ (stage.dataset.shows);

const size = () =>
  showing() === "video"
    ? { width: video.videoWidth, height: video.videoHeight }
    : { width: photo.naturalWidth, height: photo.naturalHeight };

export const longerSide = () => Math.max(...Object.values(size()));

function fit() {
  const { width, height } = size();
  if (showing() !== "nothing" && height > 0) stage.style.setProperty("--ratio", String(width / height));
  else stage.style.removeProperty("--ratio");
}

/**
 * Only the picture is mirrored, by CSS. The recognizer sees the frames as they are, so left stays the user's left.
 * @param {ReturnType<typeof showing>} what
 */
export function show(what, mirrored = false) {
  stage.dataset.shows = what;
  stage.classList.toggle("mirrored", mirrored);
  byId("credit").hidden = what !== "photo";
  fit();
}

/** On a phone the controls can be a screen away from the picture. */
export const reveal = () => stage.scrollIntoView({ block: "nearest" });

/** @param {{ box: import("ownface").Detection["box"], label: string, number?: number, kind: string }[]} faces */
export function drawBoxes(faces) {
  const { width, height } = size();
  const mirrored = stage.classList.contains("mirrored");
  while (boxes.children.length > faces.length) boxes.lastChild?.remove();
  for (const [index, { box, label, number, kind }] of faces.entries()) {
    const outline = /** @type {HTMLElement} */ (
      boxes.children[index] ?? boxes.appendChild(el("div", {}, el("p", {}, el("b"), el("bdi"))))
    );
    const left = mirrored ? width - box.x - box.width : box.x;
    outline.className = `box ${kind}`;
    outline.classList.toggle("low", box.y + box.height > 0.9 * height);
    outline.style.left = `${(100 * left) / width}%`;
    outline.style.top = `${(100 * box.y) / height}%`;
    outline.style.width = `${(100 * box.width) / width}%`;
    outline.style.height = `${(100 * box.height) / height}%`;
    setText(outline.querySelector("b") ?? outline, `${number ?? ""}`);
    setText(outline.querySelector("bdi") ?? outline, label);
  }
}

/** @param {string} text */
export const showTiming = (text) => setText(byId("timing"), text);

/**
 * @param {string} text
 * @param {{ done?: number, total?: number, turn?: "left" | "right" }} [progress] `turn` is to the user's own side.
 */
export function showPrompt(text, { done = 0, total = 0, turn } = {}) {
  const prompt = byId("prompt");
  setText(byId("prompt-text"), text);
  prompt.classList.toggle("shown", text !== "");
  // An arrow agrees with the words only in a mirror.
  prompt.dataset.turn = (stage.classList.contains("mirrored") && turn) || "";
  const step = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    el("i", { className: index < done ? "done" : "" });
  byId("prompt-steps").replaceChildren(...Array.from({ length: total }, step));
}

// A phone that is turned changes the video's shape.
video.addEventListener("resize", fit);
