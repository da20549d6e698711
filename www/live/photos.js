// Photos that were chosen, dropped or pasted: a strip of them, and the faces in the one on the stage.
import { decode } from "ownface/classic";
import { CLOSE_UP } from "../people/methods.js";
import { recognizer } from "../people/roster.js";
import { falseMatchRate } from "../people/settings.js";
import { byId, el } from "../ui/dom.js";
import { clearProblem, hasCode, messageOf, tell } from "../ui/notices.js";
import { canvasOf } from "../ui/pictures.js";
import { clearFaces, listFaces, outline } from "./results.js";
import * as stage from "./stage.js";

/** Each thumbnail is a decoded photo. Large sets belong in the lab. */
const MOST_PHOTOS = 40;

/** Fires `change` when another photo is to be shown. */
export const events = new EventTarget();

const strip = byId("strip");

/** @type {{ file: File, image: HTMLImageElement }[]} */
let photos = [];
let place = 0;
/** @type {Promise<{ file: File, options: import("ownface").SubjectOptions }> | undefined} */
let subject;

export const allFiles = () => photos.map(({ file }) => file);

/**
 * The photo on the stage, and the options that pick the chosen face in it.
 * @returns {Promise<Awaited<typeof subject>>}
 */
export async function chosenFace() {
  const awaited = subject;
  // A search is cut short by the next one, whose answer then counts.
  return awaited?.catch((error) => (subject === awaited ? Promise.reject(error) : chosenFace()));
}

export function clear() {
  for (const { image } of photos) URL.revokeObjectURL(image.src);
  [photos, place, subject] = [[], 0, undefined];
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
  const load = () => Object.assign(stage.photo, { src: image.src }).decode();
  try {
    await load().catch(async () => {
      signal.throwIfAborted();
      // ownface reads PGM, which browsers do not. For a file that neither reads, it says what is wrong.
      const canvas = canvasOf(await decode(file));
      URL.revokeObjectURL(image.src);
      image.src = URL.createObjectURL(await new Promise((resolve) => canvas.toBlob((blob) => resolve(blob ?? file))));
      signal.throwIfAborted();
      await load();
    });
  } catch (error) {
    signal.throwIfAborted();
    stage.show("nothing");
    throw new Error(`${file.name}: ${messageOf(error)}`);
  }
  signal.throwIfAborted();
  stage.show("photo");
  return file;
}

/** @param {File} file */
async function identify(file) {
  /** @param {import("ownface").CallOptions} search */
  const attempt = async (search) => {
    const faces = await recognizer();
    const start = performance.now();
    const found = await faces.identify(file, { ...search, falseMatchRate: falseMatchRate() });
    return { found, search, ms: performance.now() - start };
  };
  return attempt({}).catch(async (error) => {
    if (!hasCode(error, "bad-model")) throw new Error(`${file.name}: ${messageOf(error)}`);
    // Offline, and the detector for small faces has never been fetched.
    const result = await attempt(CLOSE_UP);
    tell("Only large faces are looked for until this page is online again.");
    return result;
  });
}

/** @param {AbortSignal} signal */
async function search(signal) {
  clearFaces("Looking for faces…");
  const file = await display(signal);
  const { found, search, ms } = await identify(file);
  signal.throwIfAborted();
  stage.showTiming(`${ms.toFixed(0)} ms`);

  /** @type {import("ownface").SubjectOptions} */
  const options = { ...search };
  const faces = found.toSorted((a, b) => a.box.x - b.box.x);
  const isGroup = faces.length > 1;
  /** @param {number} index */
  const choose = (index) => {
    options.face = faces[index];
    outline(faces, isGroup ? index : undefined);
  };
  const stranger = found.find(({ name, quality }) => name === null && !quality.flaws.includes("unfitted"));
  const chosen = faces.indexOf(stranger ?? /** @type {typeof faces[0]} */ (found[0]));
  choose(chosen);
  listFaces(faces, isGroup ? { chosen, choose } : undefined);
  return { file, options };
}

/**
 * Shows the chosen photo, and names the faces in it.
 * @param {AbortSignal} signal
 */
export async function recognise(signal) {
  subject = search(signal);
  await subject.catch((error) => {
    if (!signal.aborted) clearFaces();
    throw error;
  });
}
