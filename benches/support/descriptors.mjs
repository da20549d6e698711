// The described faces of whole data sets, each computed once through the public API.
import { readFileSync } from "node:fs";
import { decode } from "../../dist/node/classic.js";
import { createRecognizer } from "../../dist/node/index.js";
import { SFACE } from "../../tests/support/data.mjs";

const ALL = {
  compact: { preset: "compact" },
  sface: SFACE,
  ...(process.env.OWNFACE_FACENET && { facenet: { preset: "facenet", source: process.env.OWNFACE_FACENET } }),
  "fisher-lbp": { preset: "fisher-lbp" },
  lbph: { preset: "lbph" },
};

/** OWNFACE_MODELS, such as "compact,sface", chooses among them. */
export const MODELS = (process.env.OWNFACE_MODELS?.split(",") ?? Object.keys(ALL)).map((name) => ALL[name]);

const kept = new Map();

function once(key, make) {
  if (!kept.has(key)) kept.set(key, make());
  return kept.get(key);
}

/** Awaits `work` for one item after another. */
export async function each(items, work) {
  const results = [];
  for (const item of items) results.push(await work(item));
  return results;
}

/** The model's one recognizer, with nobody enrolled. Every face in the sets spans 15% of its picture. */
export async function recognizerOf(model) {
  const faces = await once(JSON.stringify(model), () => createRecognizer({ model, minFace: 0.15 }));
  await faces.erase();
  return faces;
}

/** The samples, less the second of any two equal files, each with its central `face` if one is found. */
export async function described(model, samples) {
  const faces = await recognizerOf(model);
  const describe = async (pixels) => (await faces.describe(pixels, { face: "central" }))[0];
  const distinct = new Map(samples.map((sample) => [readFileSync(sample.image, "latin1"), sample]));
  return each(distinct.values(), async (sample) => {
    const { image, spoil } = sample;
    const plain = await once(`${JSON.stringify(model)} ${image}`, async () => describe(await decode(image)));
    const spoilt = async () => describe(spoil(await decode(image), plain));
    return {
      ...sample,
      face: plain && spoil ? await once(`${JSON.stringify(model)} ${image} ${spoil}`, spoilt) : plain,
    };
  });
}

/** The picture from which a sample was described. */
export async function pixelsOf(model, { image, spoil }) {
  const pixels = await decode(image);
  return spoil ? spoil(pixels, (await described(model, [{ image }]))[0].face) : pixels;
}

export const withFace = (samples) => samples.filter(({ face }) => face);

export function distance(a, b) {
  let cosine = 0;
  for (let i = 0; i < a.length; i++) cosine += a[i] * b[i];
  return 1 - cosine;
}

/** Counts the pairs that `counts` accepts, and those of them that `compare` matches. A missed face matches nothing. */
export async function matchesAmong(model, samples, counts, options) {
  const faces = await recognizerOf(model);
  // Crowding only ever tightens a threshold, so pairs farther than an empty gallery's need no call.
  const [{ threshold: loosest }] = await faces.identify(withFace(samples)[0].face, options);
  const matched = [];
  let pairs = 0;
  for (const [index, a] of samples.entries()) {
    for (let other = 0; other < index; other++) {
      const b = samples[other];
      if (!counts(a, b)) continue;
      pairs++;
      if (!(a.face && b.face && distance(a.face.descriptor, b.face.descriptor) <= loosest + 1e-4)) continue;
      if ((await faces.compare(a.face, b.face, options)).match) matched.push([a, b]);
    }
  }
  return { matches: matched.length, matched, pairs };
}
