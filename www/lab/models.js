// Trains the three textbook methods on the first half of each person's faces.
import { train } from "ownface/classic";

/** @import { Face, FaceSet } from "./sets.js" */
/** @typedef {Awaited<ReturnType<typeof trainModels>>} Models */

export const MODEL_NAMES = { eigenfaces: "Eigenfaces", fisherfaces: "Fisherfaces", lbph: "LBPH" };

/** About as many pixels as a face needs to be looked at. The defaults use far fewer. */
const PICTURE_PIXELS = 6400;

/** @param {Face[]} faces */
export function byPerson(faces) {
  /** @type {Map<string, Face[]>} */
  const people = new Map(faces.map(({ label }) => [label, []]));
  for (const face of faces) people.get(face.label)?.push(face);
  return [...people.values()];
}

/** @param {FaceSet["size"]} size */
function pictureSize({ width, height }) {
  const scale = Math.min(1, Math.sqrt(PICTURE_PIXELS / (width * height)));
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

/**
 * The models are freed when the job's signal ends, which is when another set is loaded.
 * @param {FaceSet} set
 * @param {import("../ui/progress.js").Job} job
 */
export async function trainModels(set, { signal, report }) {
  const people = byPerson(set.faces);
  const trained = people.flatMap((own) => own.slice(0, Math.ceil(own.length / 2)));
  const unseen = people.flatMap((own) => own.slice(Math.ceil(own.length / 2)));
  if (people.length < 2 || unseen.length === 0) {
    throw new Error("The lab needs two or more people, and two or more different images of at least one of them.");
  }
  const size = pictureSize(set.size);

  /** @type {(method: keyof typeof MODEL_NAMES, options?: import("ownface/classic").TrainOptions) => ReturnType<typeof train>} */
  const fit = async (method, options) => {
    const model = await train(method, trained, {
      // Plain pixels and counts, so that what is learned can be shown as it is.
      ...{ size, augment: false, squareRoot: false, ...options, signal },
      onProgress: ({ done, total }) => report(`Training ${MODEL_NAMES[method]}`, done, total),
    });
    signal.addEventListener("abort", () => model.dispose());
    return model;
  };
  return {
    trained,
    unseen,
    size,
    eigenfaces: await fit("eigenfaces", { components: 150 }),
    fisherfaces: await fit("fisherfaces"),
    lbph: await fit("lbph", { grid: [4, 5] }),
  };
}
