// The visitor's choices. They last over a reload, or only for the visit where the browser refuses storage.

/** @typedef {"method" | "rate" | "pictures"} Preference */

const PREFIX = "ownface-demo-";

/** @type {Record<string, string>} */
const memory = {};

/**
 * @template T
 * @param {(kept: Record<string, string>) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return use(memory);
  }
}

/** @param {Preference} name */
export const preference = (name) => withStorage((kept) => kept[PREFIX + name]) ?? memory[PREFIX + name];

/** @type {(name: Preference, value: string) => unknown} */
export const prefer = (name, value) => withStorage((kept) => Object.assign(kept, { [PREFIX + name]: value }));

export function clearPreferences() {
  /** @param {Record<string, string>} kept */
  const clear = (kept) => {
    for (const key of Object.keys(kept)) if (key.startsWith(PREFIX)) delete kept[key];
  };
  withStorage(clear);
  clear(memory);
}
