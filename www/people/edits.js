// What a visitor can do to the list of people. Each edit reaches every store that holds the person.
import { USUAL } from "./methods.js";
import { dropPickedModel } from "./neural-model.js";
import { enrolFaces, keepPictures } from "./pictures.js";
import { clearPreferences } from "./preferences.js";
import * as roster from "./roster.js";
import { eraseAll, forgetEverywhere, openStore, openStores, repairAll } from "./stores.js";

/** @type {(name: string, faces: import("./pictures.js").Face[], options?: import("ownface").EnrollOptions) => Promise<import("ownface").Enrolled>} */
export const enrol = (name, faces, options = {}) =>
  roster.change(async () => enrolFaces(await openStore(USUAL), name, faces, options));

export const startKeepingPictures = () => roster.change(async () => keepPictures(await openStore(USUAL)));

/**
 * @param {string} into
 * @param {string} from
 */
async function move(into, from) {
  for (const { faces } of openStores()) {
    const names = await faces.names();
    if (names.includes(from)) await (names.includes(into) ? faces.merge(into, from) : faces.rename(from, into));
  }
}

/** @type {(into: string, from: string) => Promise<void>} */
export const merge = (into, from) => roster.change(() => move(into, from));

/** @type {(name: string, newName: string) => Promise<void>} */
export const rename = (name, newName) =>
  roster.change(async () => {
    if (newName === name) return;
    if (roster.people().some((person) => person.name === newName)) {
      throw new Error(`Somebody is called ${newName} already. If the two are one person, merge them.`);
    }
    await move(newName, name);
  });

/**
 * Resolves with a function that undoes the removal, as long as nothing else has changed.
 * @param {() => Promise<unknown>} remove
 */
async function undoable(remove) {
  const before = await roster.change(async () => {
    const saving = openStores().map(async ({ method, faces }) => ({
      method,
      bytes: await faces.save({ plain: true }),
    }));
    const galleries = await Promise.all(saving);
    await remove();
    return galleries;
  });
  const revision = roster.revision();
  return () =>
    roster.change(async () => {
      if (roster.revision() !== revision) throw new Error("The list has changed since, so that cannot be undone.");
      for (const { method, bytes } of before) await (await openStore(method)).import(bytes, { force: true });
    });
}

/** @param {string} name */
export const forget = (name) => undoable(() => forgetEverywhere(name));

/** @param {string} id */
export const removeSample = (id) =>
  undoable(() => Promise.all(openStores().map(({ faces }) => faces.removeSample(id))));

/** Leaves nothing of the visitor's in the browser. */
export function eraseEverything() {
  const erase = () => Promise.all([eraseAll(), dropPickedModel(), clearPreferences()]);
  return roster.change(erase, { starting: true });
}

/** Resolves with the number of records that were beyond repair. */
export const repair = () => roster.change(repairAll, { starting: true });
