// What the local server has to offer. A published site offers nothing.

/**
 * @typedef {object} Offers Each string but the names and credits is a URL.
 * @property {{ credit: string, enrol: string[][], show: string[] }} [photos] `enrol` lists each person's photos, or one of a group.
 * @property {{ name: string, credit: string, files: string[] }} [set] Cropped faces, in one folder a person.
 * @property {string} [model] SFace.
 */

/** @type {Promise<Offers>} */
export const offers = fetch("local/offers.json")
  .then((response) => response.json())
  .catch(() => ({}));

/**
 * @param {string} url
 * @param {AbortSignal} [signal]
 */
export async function fetchFile(url, signal) {
  const response = await fetch(url, { signal }).catch(() => signal?.throwIfAborted());
  if (!response?.ok) throw new Error("Could not load the sample pictures. Check your connection, and try again.");
  return new File([await response.blob()], decodeURIComponent(url.replace(/.*\//, "")));
}
