// Errors and flaws in a visitor's words. Some of ownface's own messages are meant for programmers.

/** @type {Partial<Record<import("ownface").ErrorCode, string>>} */
const BY_CODE = {
  "bad-model": "Could not load a file that this page needs. Check your connection, and try again.",
  "bad-gallery": "Some of the stored people cannot be read. Repair keeps all the others.",
  "no-face": "It shows no face that can be recognised.",
  "multiple-faces": "It shows more than one face.",
  "unknown-name": "That person is no longer enrolled.",
  "insecure-context": "That needs a secure page, whose address starts with https.",
  storage: "This browser could not read or store the data. Check that the disk is not full, and try again.",
  busy: "That is too much at once. Try again in a moment.",
  crashed: "Face recognition stopped, perhaps for lack of memory. Reload the page: nobody who is stored is lost.",
};

/** @type {Record<import("ownface").Detection["quality"]["flaws"][number], string>} */
const FLAWS = {
  "cut-off": "cut off",
  "too-small": "small",
  "too-dark": "dark",
  "too-bright": "too bright",
  turned: "turned away",
  blurred: "blurred",
  "half-lit": "half in shadow",
  unfitted: "in profile or covered",
};

/**
 * Whether this is an ownface error with that code.
 * @param {unknown} error
 * @param {import("ownface").ErrorCode} code
 */
export const hasCode = (error, code) => Object(error).code === code;

/** @param {unknown} error */
export const messageOf = (error) =>
  BY_CODE[/** @type {import("ownface").ErrorCode} */ (Object(error).code)] ??
  (error instanceof Error ? error.message.replace(/^Image \d+: /, "") : String(error));

/**
 * The error, with the file's name in front if it is the file's fault.
 * @param {File | undefined} file
 * @param {unknown} error
 */
export function aboutFile(file, error) {
  const isItsFault = ["bad-image", "too-large", "no-face", "multiple-faces"].includes(Object(error).code);
  return file && isItsFault ? new Error(`${file.name}: ${messageOf(error)}`) : error;
}

/** @param {import("ownface").Sample["quality"]} quality */
export const flawsOf = (quality) => quality?.flaws.map((flaw) => FLAWS[flaw]) ?? [];
