// The methods that can be compared, in the form that `evaluate` takes.
import { createRecognizer } from "ownface";
import { optionsFor } from "../people/neural-model.js";

/** @import { ClassicContender, Contender, TrainOptions } from "ownface/classic" */
/** @import { Choice } from "../people/methods.js" */
/** @import { Job } from "../ui/progress.js" */
/** @import { Face } from "./sets.js" */

/** @type {{ name: string, isUsual?: boolean, classic?: ClassicContender, pretrained?: Choice }[]} */
export const CONTENDERS = [
  { name: "Eigenfaces", isUsual: true, classic: { method: "eigenfaces" } },
  { name: "Fisherfaces", isUsual: true, classic: { method: "fisherfaces" } },
  { name: "LBPH", isUsual: true, classic: { method: "lbph" } },
  { name: "HOG", classic: { method: "hog" } },
  { name: "LBP then Fisher", classic: { method: "fisherfaces", features: "lbp" } },
  { name: "Fisher-LBP", pretrained: "fisher-lbp" },
  { name: "Neural", pretrained: "compact" },
  { name: "SFace", pretrained: "neural" },
];

/**
 * A pretrained method is not fitted to the set: it brings a descriptor for each image.
 * @param {string} name
 * @param {Choice} method
 * @param {Face[]} faces
 * @param {Job} job
 */
async function described(name, method, faces, { signal, report }) {
  report(`Loading ${name}`);
  const recognizer = await createRecognizer({ ...(await optionsFor(method)), signal });
  try {
    const descriptors = [];
    const start = performance.now();
    for (const [index, { original }] of faces.entries()) {
      signal.throwIfAborted();
      report(`Describing with ${name}`, index, faces.length);
      const [face] = await recognizer.describe(original, { face: "central" });
      descriptors.push(face?.descriptor ?? null);
    }
    const msPerImage = (performance.now() - start) / faces.length;
    return { name, descriptors, msPerImage, options: { model: recognizer.modelId, face: "central" } };
  } finally {
    await recognizer.dispose();
  }
}

/**
 * @param {string[]} names
 * @param {TrainOptions} options For the classic methods.
 * @param {Face[]} faces
 * @param {Job} job
 */
export async function prepareContenders(names, options, faces, job) {
  /** @type {Contender[]} */
  const contenders = [];
  for (const { name, classic, pretrained } of CONTENDERS.filter(({ name }) => names.includes(name))) {
    if (classic) contenders.push({ ...classic, ...options, name });
    if (pretrained) contenders.push(await described(name, pretrained, faces, job));
  }
  return contenders;
}
