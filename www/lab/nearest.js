// The training faces that each method finds nearest to a probe.
import { byId, el } from "../ui/dom.js";
import { thumbnail } from "../ui/pictures.js";
import { figure } from "./figures.js";
import { MODEL_NAMES } from "./models.js";

/** @import { Models } from "./models.js" */
/** @import { Face } from "./sets.js" */

const SHOWN = 4;

/** @type {Record<import("ownface/classic").ModelInfo["distance"], string>} */
const DISTANCE_NAMES = {
  euclidean: "Euclidean",
  cosine: "cosine",
  "chi-square": "chi-square",
  absolute: "absolute",
  intersection: "intersection",
};

/**
 * @param {Models} models
 * @param {keyof typeof MODEL_NAMES} method
 * @param {Face} probe
 */
async function column(models, method, probe) {
  const distances = await models[method].distances(probe.image);
  const ranked = models.trained
    .map((face, index) => ({ ...face, distance: distances[index] ?? Number.POSITIVE_INFINITY }))
    .sort((a, b) => a.distance - b.distance);
  const figures = ranked.slice(0, SHOWN).map(async ({ label, image, distance }) => {
    const isRight = label === probe.label;
    const name = el("span", { className: isRight ? "right" : "wrong" }, isRight ? "✓ " : "✗ ", el("bdi", {}, label));
    const description = isRight ? "The same person" : "Somebody else";
    return figure(await thumbnail(image), description, name, el("span", {}, String(Number(distance.toPrecision(3)))));
  });
  const gallery = el("div", { className: "gallery" }, ...(await Promise.all(figures)));
  const key = el("p", { className: "hint" }, `Name and ${DISTANCE_NAMES[models[method].info.distance]} distance`);
  return el("div", {}, el("h3", {}, `Nearest by ${MODEL_NAMES[method]}`), key, gallery);
}

/**
 * @param {Models} models
 * @param {Face} probe
 * @param {AbortSignal} signal
 */
export async function showNearest(models, probe, signal) {
  const methods = /** @type {(keyof typeof MODEL_NAMES)[]} */ (Object.keys(MODEL_NAMES));
  const columns = await Promise.all(methods.map((method) => column(models, method, probe)));
  signal.throwIfAborted();
  byId("nearest").replaceChildren(...columns);
}
