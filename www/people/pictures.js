// The samples' pictures, which every method but the usual one needs. They are stored only once the visitor agrees,
// and until then this visit's are held in memory.
import { prefer, preference } from "./preferences.js";

/** @import { DescribedFace, Recognizer } from "ownface" */
/** @typedef {Pick<DescribedFace, "template" | "picture">} Face */

/** @type {Map<string, Face>} By the sample's id. */
let held = new Map();

export const mayKeepPictures = () => preference("pictures") === "yes";

/**
 * @param {Recognizer} main
 * @param {string} name
 * @param {Face[]} faces
 * @param {import("ownface").EnrollOptions} options
 */
export async function enrolFaces(main, name, faces, options) {
  const report = await main.enroll(
    name,
    mayKeepPictures() ? faces : faces.map(({ template }) => ({ template })),
    options,
  );
  for (const [index, { id }] of report.samples.entries()) held.set(id, /** @type {Face} */ (faces[index]));
  return report;
}

/**
 * Everyone's samples, with the pictures that are stored or held. Those held of samples that have gone are dropped.
 * @param {Recognizer} main
 * @param {Set<string>} spared Ids of samples that an undo may bring back.
 */
export async function samplesOf(main, spared) {
  /** @type {Map<string, import("ownface").Sample[]>} */
  const people = new Map();
  const ids = new Set(spared);
  for (const name of await main.names()) {
    const samples = await main.samples(name);
    for (const sample of samples) {
      sample.picture ??= held.get(sample.id)?.picture;
      ids.add(sample.id);
    }
    people.set(name, samples);
  }
  held = new Map([...held].filter(([id]) => ids.has(id)));
  return people;
}

/**
 * Stores this visit's pictures, and those of every later enrolment.
 * @param {Recognizer} main
 */
export async function keepPictures(main) {
  prefer("pictures", "yes");
  for (const name of await main.names()) {
    const faces = (await main.samples(name)).flatMap(({ id }) => held.get(id) ?? []);
    if (faces.length > 0) await main.enroll(name, faces, { force: true });
  }
}
