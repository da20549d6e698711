// Photos that were chosen, dropped or pasted: a strip of them, and the faces in the one on the stage.
import { recognizer } from "../people/roster.js";
import { falseMatchRate } from "../people/settings.js";
import { byId, el } from "../ui/dom.js";
import { aboutFile } from "../ui/messages.js";
import { clearProblem, tell } from "../ui/notices.js";
import { showFile } from "../ui/pictures.js";
import { clearFaces, listFaces, outline } from "./results.js";
import * as stage from "./stage.js";

/** Each thumbnail is a decoded photo. Large sets belong in the lab. */
const MOST_PHOTOS = 40;

/** The smallest face that is looked for, as a share of the longer side. */
const MIN_FACE = 0.05;

/** Fires `change` when another photo is to be shown, and `set` when these photos give way to others. */
export const events = new EventTarget();

const strip = byId("strip");

/**
 * @typedef {object} Photo
 * @property {File} file
 * @property {HTMLImageElement} image Its thumbnail.
 * @property {Promise<void>} [loading]
 * @property {import("ownface").IdentifiedFace[]} [faces] From left to right.
 * @property {number} [chosen] The place of the face to enrol, which stays whenever they are named again.
 */

/** @type {Photo[]} */
let photos = [];
let place = 0;
/** @type {Photo | undefined} The one whose faces are in the list. */
let listed;

export const allFiles = () => photos.map(({ file }) => file);

/** @param {Photo} photo */
async function identify(photo) {
  const faces = await recognizer();
  const start = performance.now();
  const found = await faces
    .identify(photo.file, { minFace: MIN_FACE, falseMatchRate: falseMatchRate() })
    .catch((error) => Promise.reject(aboutFile(photo.file, error)));
  photo.faces = found.toSorted((a, b) => a.box.x - b.box.x);
  photo.chosen ??= found[0] && photo.faces.indexOf(found[0]);
  return { faces: photo.faces, ms: performance.now() - start };
}

/** The photo on the stage, and the face that is picked in it at the time of the call. */
export async function chosenFace() {
  const photo = /** @type {Photo} */ (photos[place]);
  if (!photo.faces) await identify(photo);
  return { file: photo.file, face: photo.faces?.[photo.chosen ?? 0] };
}

export function clear() {
  for (const { image } of photos) URL.revokeObjectURL(image.src);
  [photos, place, listed] = [[], 0, undefined];
  events.dispatchEvent(new Event("set"));
  strip.replaceChildren();
  strip.hidden = true;
  stage.photo.removeAttribute("src");
  byId("credit").textContent = "";
}

/** @param {File[]} files */
export function use(files, credit = "") {
  if (files.length === 0) throw new Error("That folder holds no photo.");
  clear();
  clearProblem();
  if (files.length > MOST_PHOTOS) tell(`Showing the first ${MOST_PHOTOS} of ${files.length} photos.`);
  photos = files.slice(0, MOST_PHOTOS).map((file) => {
    return { file, image: el("img", { src: URL.createObjectURL(file), alt: file.name, decoding: "async" }) };
  });
  const choices = photos.map(({ image }, index) => {
    const onchange = () => {
      place = index;
      clearProblem();
      events.dispatchEvent(new Event("change"));
    };
    return el("label", {}, el("input", { type: "radio", name: "photo", checked: index === 0, onchange }), image);
  });
  strip.replaceChildren(...choices);
  strip.hidden = photos.length < 2;
  byId("credit").textContent = credit;
  events.dispatchEvent(new Event("change"));
}

/**
 * Puts the chosen photo on the stage.
 * @param {AbortSignal} signal
 */
export async function display(signal) {
  const photo = photos[place];
  if (!photo) throw new Error("There is no photo to show.");
  const { file, image } = photo;
  try {
    photo.loading ??= showFile(image, file);
    await photo.loading;
    signal.throwIfAborted();
    await Object.assign(stage.photo, { src: image.src }).decode();
  } catch (error) {
    photo.loading = undefined;
    signal.throwIfAborted();
    stage.show("nothing");
    throw aboutFile(file, error);
  }
  signal.throwIfAborted();
  stage.show("photo");
  return file;
}

/**
 * Shows the chosen photo, and names the faces in it.
 * @param {AbortSignal} signal
 */
export async function recognise(signal) {
  const photo = /** @type {Photo} */ (photos[place]);
  // The same photo's list stays, so that a face can be picked meanwhile.
  if (listed !== photo) clearFaces("Looking for faces…");
  listed = photo;
  try {
    await display(signal);
    const { faces, ms } = await identify(photo);
    signal.throwIfAborted();
    stage.showTiming(`${ms.toFixed(0)} ms`);
    /** @param {number} index */
    const choose = (index) => {
      photo.chosen = index;
      outline(faces, index);
    };
    const choice = faces.length > 1 ? { chosen: photo.chosen ?? 0, choose } : undefined;
    outline(faces, choice?.chosen);
    listFaces(faces, MIN_FACE, choice);
  } catch (error) {
    signal.throwIfAborted();
    clearFaces();
    throw error;
  }
}
