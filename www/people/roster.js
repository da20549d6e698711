// The page's recognizer and its people. A visitor enrols once and may then switch between methods:
// an enrolment goes at once to every store that keeps no pictures, and from memory to the one that
// does, only if the visitor picks Eigenfaces or Fisherfaces before leaving.
import { createRecognizer, eraseStore, forgetInStore } from "ownface";
import { hasCode } from "../ui/notices.js";
import { ALL_METHODS, ALL_STORES, choiceOf, METHODS, USUAL } from "./methods.js";
import { dropPickedModel, hasModel, optionsFor } from "./neural-model.js";

/** @import { ImageInput, Recognizer, SubjectOptions } from "ownface" */
/** @import { Choice } from "./methods.js" */
/** @typedef {{ name: string, images: ImageInput[], options: SubjectOptions }} Enrolment */

const REMEMBERED_METHOD = "ownface-demo-method";

/** Fires `people` when the list may have changed, and `method` when the recognizer has. */
export const events = new EventTarget();

/** @type {Recognizer | undefined} */
let current;
/** @type {(Enrolment & { stores: Set<string> })[]} This visit's enrolments, and the stores that have each. */
let recent = [];
/** @type {Set<string>} Names under the methods that were in use earlier in this visit. */
const earlierNames = new Set();
/** An insecure page has no cryptography, and a browser may refuse storage. People then last for the visit. */
let canStore = isSecureContext;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

export const isStoring = () => canStore;

/**
 * Makes one change at a time, in order.
 * @template T
 * @param {() => Promise<T>} work
 */
function change(work) {
  const result = queue.then(work).finally(() => current && events.dispatchEvent(new Event("people")));
  queue = result.catch(() => {});
  return result;
}

/**
 * @param {Choice} method
 * @returns {Promise<Recognizer>}
 */
async function open(method) {
  try {
    const store = canStore ? METHODS[method].store : undefined;
    return await createRecognizer({ ...(await optionsFor(method)), store });
  } catch (error) {
    if (!hasCode(error, "storage") || current) throw error;
    canStore = false;
    return open(method);
  }
}

/**
 * Gives a recognizer those of this visit's enrolments that its store lacks.
 * @param {Recognizer} faces
 */
async function catchUp(faces) {
  const { store } = METHODS[choiceOf(faces)];
  // Someone who was forgotten in another tab must not come back.
  const names = new Set(await current?.names());
  recent = recent.filter(({ name }) => names.has(name));
  for (const { name, images, options, stores } of recent) {
    if (canStore && stores.has(store)) continue;
    // The method that the visitor enrolled under has judged that they show one person.
    await faces.enroll(name, images, { ...options, force: true });
    stores.add(store);
  }
}

async function catchUpOtherStores() {
  for (const method of ALL_METHODS) {
    const { store, keepsPictures } = METHODS[method];
    if (keepsPictures || recent.every(({ stores }) => stores.has(store))) continue;
    if (method === "neural" && !(await hasModel())) continue;
    // What fails here is tried again, and reported, when the visitor picks that method.
    await open(method)
      .then((faces) => catchUp(faces).finally(() => faces.dispose()))
      .catch(() => {});
  }
}

/** @param {Choice} method */
async function switchTo(method) {
  if (current && choiceOf(current) === method) return current;
  const faces = await open(method);
  await catchUp(faces).catch((error) => faces.dispose().then(() => Promise.reject(error)));
  for (const name of (await current?.names()) ?? []) earlierNames.add(name);
  const previous = current;
  current = faces;
  if (canStore) localStorage.setItem(REMEMBERED_METHOD, method);
  events.dispatchEvent(new Event("method"));
  await previous?.dispose();
  return faces;
}

async function openRemembered() {
  let remembered = "";
  try {
    remembered = localStorage.getItem(REMEMBERED_METHOD) ?? "";
  } catch {
    canStore = false;
  }
  const method = ALL_METHODS.find((method) => method === remembered) ?? USUAL;
  return switchTo(method).catch((error) => (method === USUAL ? Promise.reject(error) : switchTo(USUAL)));
}

/**
 * @template T
 * @param {(faces: Recognizer) => Promise<T>} work
 */
const changeCurrent = (work) => change(async () => work(current ?? (await openRemembered())));

/** The recognizer in use. Ask for it anew for each call, since the method may change. */
export const recognizer = async () => current ?? changeCurrent(async (faces) => faces);

/** @param {Choice} method */
export const useMethod = (method) => change(() => switchTo(method));

/** Everyone, with 0 samples for those who are enrolled only under another method. */
export async function people() {
  const enrolled = await (await recognizer()).people();
  const names = new Set(enrolled.map(({ name }) => name));
  return [...enrolled, ...[...earlierNames].filter((name) => !names.has(name)).map((name) => ({ name, samples: 0 }))];
}

/** @param {Enrolment[]} enrolments */
export const enrol = (...enrolments) =>
  changeCurrent(async (faces) => {
    const reports = [];
    for (const { name, images, options } of enrolments) {
      const report = await faces.enroll(name, images, options);
      recent.push({ name: report.name, images, options, stores: new Set([METHODS[choiceOf(faces)].store]) });
      reports.push(report);
    }
    events.dispatchEvent(new Event("people"));
    if (canStore) await catchUpOtherStores();
    return reports;
  });

/**
 * Removes a person under every method.
 * @param {string} name
 */
export const forget = (name) =>
  changeCurrent(async (faces) => {
    recent = recent.filter((enrolment) => enrolment.name !== name);
    earlierNames.delete(name);
    // The list loses the name last, so that it never hides someone who is still stored.
    const others = canStore ? ALL_STORES.filter((store) => store !== METHODS[choiceOf(faces)].store) : [];
    await Promise.all(others.map((store) => forgetInStore(store, name)));
    await faces.forget(name);
  });

/** Leaves nothing of the visitor's in the browser. It also works when a store is too damaged to open. */
export const eraseEverything = () =>
  change(async () => {
    recent = [];
    if (canStore) await Promise.all([...ALL_STORES.map((store) => eraseStore(store)), dropPickedModel()]);
    await current?.erase();
    earlierNames.clear();
    await switchTo(USUAL);
    if (canStore) localStorage.removeItem(REMEMBERED_METHOD);
  });

/**
 * Adds the people of an exported file, and switches to the method that made it.
 * @param {ArrayBuffer} gallery
 * @param {string | undefined} passphrase
 */
export const importGallery = (gallery, passphrase) =>
  change(async () => {
    // A gallery reopens with its own method, unless that needs a model.
    const file = await createRecognizer({ gallery, passphrase }).catch(async (error) => {
      if (!hasCode(error, "bad-model")) throw error;
      return createRecognizer({ gallery, passphrase, ...(await optionsFor("neural")) });
    });
    const [names, plain] = await Promise.all([file.names(), file.save({ plain: true }), file.dispose()]);
    await (await switchTo(choiceOf(file))).import(plain);
    return { names, method: choiceOf(file) };
  });
