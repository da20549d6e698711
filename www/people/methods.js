// The methods on offer, and where each keeps its people.

/** @typedef {import("ownface").Method | "compact"} Choice "neural" is SFace, and "compact" the package's own network. */

/** @type {Choice} */
export const USUAL = "compact";

/**
 * Descriptors of two models are never compared, so each model has a store of its own.
 * @type {Record<Choice, { label: string, store: string, keepsPictures?: boolean, note: string }>}
 */
export const METHODS = {
  compact: {
    label: "Neural",
    store: "demo/compact",
    note: "The package's own small network. It knows you on another day, in other light.",
  },
  "fisher-lbp": {
    label: "Fisher-LBP",
    store: "demo/fisher-lbp",
    note: "Local binary patterns around the eyes, nose and mouth, through a Fisher projection. Small and fast.",
  },
  neural: {
    label: "Neural (SFace)",
    store: "demo/neural",
    note: "A deep network. The most accurate across pose, light and years, and the largest download.",
  },
  lbph: {
    label: "LBPH",
    store: "demo/lbph",
    note: "The textbook histograms of local binary patterns. It wants the same camera and much the same light.",
  },
  eigenfaces: {
    label: "Eigenfaces",
    store: "demo/crops",
    keepsPictures: true,
    note: "Eigenfaces of the enrolled people are trained on this device, and Fisher-LBP decides the name.",
  },
  fisherfaces: {
    label: "Fisherfaces",
    store: "demo/crops",
    keepsPictures: true,
    note: "Fisherfaces of the enrolled people are trained on this device, and Fisher-LBP decides the name.",
  },
};

export const ALL_METHODS = /** @type {Choice[]} */ (Object.keys(METHODS));

/** @type {(faces: import("ownface").Recognizer) => Choice} */
export const choiceOf = ({ method, modelId }) => (method === "neural" && modelId.startsWith(USUAL) ? USUAL : method);

export const ALL_STORES = [...new Set(ALL_METHODS.map((method) => METHODS[method].store))];

/** Looks only for large faces, as in a video. That is quicker, and never fetches the detector for small ones. */
export const CLOSE_UP = { minFace: 0.15 };
