// The methods on offer.

/** @typedef {import("ownface").Method | "compact"} Choice "neural" is SFace, and "compact" the package's own network. */

/** @type {Choice} */
export const USUAL = "compact";

/** @type {Record<Choice, { label: string, isTrained?: boolean, note: string }>} */
export const METHODS = {
  compact: {
    label: "Neural",
    note: "The package's own small network. It knows you on another day, in other light.",
  },
  neural: {
    label: "Neural (SFace)",
    note: "A deep network. The most accurate across pose, light and years, and the largest download.",
  },
  "fisher-lbp": {
    label: "Fisher-LBP",
    note: "Local binary patterns around the eyes, nose and mouth, through a Fisher projection. It seldom knows you on another day.",
  },
  lbph: {
    label: "LBPH",
    note: "The textbook histograms of local binary patterns. It wants the same camera and much the same light.",
  },
  eigenfaces: {
    label: "Eigenfaces",
    isTrained: true,
    note: "Eigenfaces are trained on this device, on the enrolled people. They pick somebody for any face, so a calibrated model gives the final answer.",
  },
  fisherfaces: {
    label: "Fisherfaces",
    isTrained: true,
    note: "Fisherfaces are trained on this device, on the enrolled people. They pick somebody for any face, so a calibrated model gives the final answer.",
  },
};

export const ALL_METHODS = /** @type {Choice[]} */ (Object.keys(METHODS));

/** @type {(faces: import("ownface").Recognizer) => Choice} */
export const choiceOf = ({ method, modelId }) => (method === "neural" && modelId.startsWith(USUAL) ? USUAL : method);
