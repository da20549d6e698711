// The one list of people, and the recognizer for the chosen method. Changes are made one at a time, and after each
// the list is read again from the stores, in this tab and in every other.
import { hasCode } from "../ui/messages.js";
import { ALL_METHODS, USUAL } from "./methods.js";
import { hasModel } from "./neural-model.js";
import { samplesOf } from "./pictures.js";
import { prefer, preference } from "./preferences.js";
import { createStandIn } from "./stand-in.js";
import { closeEmpty, openAll, openStore, openStores, storeOf } from "./stores.js";

/** @import { Recognizer, Sample } from "ownface" */
/** @import { Choice } from "./methods.js" */
/**
 * @typedef {object} Person
 * @property {string} name
 * @property {(Sample & { method: Choice })[]} samples `method` is that of the store which holds one.
 * @property {number} usable How many samples the chosen method has.
 */

/** Fires `people` when the list may have changed, `method` when the recognizer has, and `failure` when neither loads. */
export const events = new EventTarget();

const otherTabs = new BroadcastChannel("ownface-demo");

/** @type {Choice} */
let method = USUAL;
/** @type {Awaited<ReturnType<typeof createStandIn>> | undefined} */
let standIn;
/** @type {Recognizer | undefined} */
let current;
/** @type {Person[]} */
let list = [];
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let changes = 0;

export const people = () => list;
export const chosenMethod = () => method;

/** Grows with every change to the people, in any tab. */
export const revision = () => changes;

/**
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

/** @param {Choice} wanted */
async function rebuild(wanted) {
  await closeEmpty();
  const main = await openStore(USUAL);
  // Pictures outlast their samples by one change, which can be undone.
  const samples = await samplesOf(main, new Set(list.flatMap(({ samples }) => samples.map(({ id }) => id))));
  const suits = standIn?.method === wanted && standIn.readsStore === (storeOf(wanted) !== undefined);
  const next = wanted === USUAL ? undefined : suits ? standIn : await createStandIn(wanted);
  await next?.fill(samples);

  const faces = next?.faces ?? main;
  const usable = new Map((await faces.people()).map(({ name, samples }) => [name, samples]));
  /** @type {Map<string, Person>} */
  const everyone = new Map();
  for (const store of openStores()) {
    for (const name of store.faces === main ? samples.keys() : await store.faces.names()) {
      const own = (store.faces === main && samples.get(name)) || (await store.faces.samples(name));
      const person = everyone.get(name) ?? { name, samples: [], usable: usable.get(name) ?? 0 };
      person.samples.push(...own.map((sample) => ({ ...sample, method: store.method })));
      everyone.set(name, person);
    }
  }

  const [previous, isNew] = [standIn, faces !== current];
  [method, standIn, current, list] = [wanted, next, faces, [...everyone.values()]];
  if (isNew) events.dispatchEvent(new Event("method"));
  events.dispatchEvent(new Event("people"));
  if (previous !== next) await previous?.faces.dispose();
}

/**
 * @param {Choice} wanted
 * @returns {Promise<void>}
 */
const refresh = (wanted) =>
  // Another tab may remove somebody between two reads.
  rebuild(wanted).catch((error) => (hasCode(error, "unknown-name") ? refresh(wanted) : Promise.reject(error)));

async function load() {
  if (current) return current;
  try {
    await openAll();
    const remembered = ALL_METHODS.find((method) => method === preference("method")) ?? USUAL;
    await refresh(remembered === "neural" && !(await hasModel()) ? USUAL : remembered);
  } catch (error) {
    events.dispatchEvent(new CustomEvent("failure", { detail: error }));
    throw error;
  }
  return /** @type {Recognizer} */ (/** @type {unknown} */ (current));
}

/** The recognizer for the chosen method. Ask for it anew for each call. After a failure, asking tries again. */
export const recognizer = async () => current ?? inTurn(load);

/** The recognizer of the main store, whatever the method. */
export const mainRecognizer = () => recognizer().then(() => openStore(USUAL));

/** @param {Choice} wanted */
export const useMethod = (wanted) =>
  inTurn(async () => {
    await load();
    await refresh(wanted);
    if (wanted !== preference("method")) prefer("method", wanted);
  });

/**
 * Changes the stores.
 * @template T
 * @param {() => Promise<T>} work
 * @param {{ starting?: boolean }} [options] `starting` is for work that must be done before anything can load.
 */
export const change = (work, { starting = false } = {}) =>
  inTurn(async () => {
    if (!starting) await load();
    try {
      return await work();
    } finally {
      changes += 1;
      otherTabs.postMessage("changed");
      await (current ? refresh(starting ? USUAL : method) : load());
    }
  });

otherTabs.onmessage = () => {
  changes += 1;
  if (current) inTurn(() => openAll().then(() => refresh(method)));
};
