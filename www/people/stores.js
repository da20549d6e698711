// Where people are kept. Everyone is enrolled in the main store. Release 0.1 of this page kept a store for each
// method, whose descriptors no other model can read, so those stay open for as long as they hold anyone.
import { createRecognizer, eraseStore, forgetInStore, repairStore } from "ownface";
import { hasCode } from "../ui/messages.js";
import { hasModel, optionsFor } from "./neural-model.js";

/** @import { Recognizer, RecognizerOptions } from "ownface" */
/** @import { Choice } from "./methods.js" */

/** @type {Record<Choice, string>} */
const STORES = {
  compact: "demo/compact",
  "fisher-lbp": "demo/fisher-lbp",
  neural: "demo/neural",
  lbph: "demo/lbph",
  eigenfaces: "demo/crops",
  fisherfaces: "demo/crops",
};
const ALL_STORES = [...new Set(Object.values(STORES))];

/** @type {Map<string, { method: Choice, faces: Recognizer }>} The main store comes first. */
const opened = new Map();
/** An insecure page has no cryptography, and a browser may refuse storage. People then last for the visit. */
let canStore = isSecureContext;

export const isStoring = () => canStore;

export const openStores = () => [...opened.values()];

/** @param {Choice} method */
export const storeOf = (method) => opened.get(STORES[method])?.faces;

/**
 * The options that read this method's store.
 * @param {Choice} method
 * @returns {Promise<RecognizerOptions>}
 */
export async function storeOptions(method) {
  // Only a face that comes with its picture leaves one.
  if (method === "compact") return { keepPictures: true };
  return STORES[method] === "demo/crops" ? { method, model: { preset: "fisher-lbp" } } : optionsFor(method);
}

/**
 * @param {Choice} method
 * @returns {Promise<Recognizer>}
 */
export async function openStore(method) {
  const known = storeOf(method);
  if (known) return known;
  try {
    const faces = await createRecognizer({
      ...(await storeOptions(method)),
      store: canStore ? STORES[method] : undefined,
    });
    opened.set(STORES[method], { method, faces });
    return faces;
  } catch (error) {
    if (!hasCode(error, "storage") || opened.size > 0) throw error;
    canStore = false;
    return openStore(method);
  }
}

/** Opens the main store, and each other that exists. An empty one of those is deleted, so that its model is not loaded again. */
export async function openAll() {
  await openStore("compact");
  // Firefox before 126 cannot list them.
  const databases = canStore ? await indexedDB.databases?.() : [];
  for (const [method, store] of /** @type {[Choice, string][]} */ (Object.entries(STORES))) {
    if (opened.has(store) || databases?.every(({ name }) => name !== `ownface:${store}`)) continue;
    if (method === "neural" && !(await hasModel())) continue;
    const faces = await openStore(method);
    if ((await faces.names()).length === 0) await faces.erase();
  }
}

export async function closeEmpty() {
  for (const [store, { method, faces }] of opened) {
    if (method === "compact" || (await faces.names()).length > 0) continue;
    opened.delete(store);
    await faces.dispose();
  }
}

/** @param {string} name */
export async function forgetEverywhere(name) {
  // SFace's store may hold the name and still be shut, for want of the model.
  const isShut = canStore && !storeOf("neural") && !(await hasModel());
  if (isShut) await forgetInStore(STORES.neural, name);
  await Promise.all(openStores().map(({ faces }) => faces.forget(name)));
}

/** It also works on a store that is too damaged to open. */
export async function eraseAll() {
  await Promise.all(openStores().map(({ faces }) => faces.erase()));
  if (canStore) await Promise.all(ALL_STORES.map(eraseStore));
}

/** Resolves with the number of records that could not be read, and are now gone. */
export async function repairAll() {
  const repairs = await Promise.all(ALL_STORES.map(repairStore));
  return repairs.reduce((sum, { lost }) => sum + lost, 0);
}

/**
 * Lends a copy of a store's people, on which nothing that is done lasts.
 * @template T
 * @param {Choice} method
 * @param {(copy: Recognizer) => Promise<T>} use
 */
export async function withCopy(method, use) {
  const gallery = await storeOf(method)?.save({ plain: true });
  const copy = await createRecognizer({ ...(await storeOptions(method)), gallery });
  // Erasing clears its count of failed unlocks too.
  return use(copy).finally(() => Promise.all([copy.erase(), copy.dispose()]));
}
