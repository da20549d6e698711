// Descriptors of whole data sets, each computed once through the public API.
import { readFileSync } from "node:fs";
import { decode } from "../../dist/node/classic.js";
import { createRecognizer } from "../../dist/node/index.js";
import { dataSet, shared } from "../../tests/support/data.mjs";

const kept = new Map();

function once(key, make) {
  if (!kept.has(key)) kept.set(key, make());
  return kept.get(key);
}

/** A set's samples, less the second of any two equal files of a person: Yale A has nine. */
export function photosOf(set) {
  const content = ({ label, image }) => label + readFileSync(image, "latin1");
  return once(set, () => [...new Map(dataSet(set).map((sample) => [content(sample), sample])).values()]);
}

/** The face nearest to the middle: LFW's photos show other people too. */
export function subjectOf(faces, { width, height }) {
  const offset = ({ box }) => Math.hypot(2 * box.x + box.width - width, 2 * box.y + box.height - height);
  return faces.toSorted((a, b) => offset(a) - offset(b))[0];
}

/** The samples of `photosOf`, each with its `descriptor` and `box` if a face was found. */
export const described = (method, set) =>
  once(`${method} ${set}`, async () => {
    const faces = await createRecognizer({ method });
    const samples = [];
    for (const sample of photosOf(set)) {
      const pixels = await decode(sample.image);
      samples.push({ ...sample, ...subjectOf(await faces.describe(pixels), pixels) });
    }
    await faces.dispose();
    return samples;
  });

/** The threshold that `verify` applies by default to a person with this many samples. */
export const thresholdFor = (method, samples) =>
  once(`${method} ${samples}`, async () => {
    const faces = await createRecognizer({ method });
    const photos = Array.from({ length: samples }, (_, index) => shared(`data/orl/s2/${index + 1}.pgm`));
    await faces.enroll("someone", photos);
    const { threshold } = await faces.verify("someone", photos[0]);
    await faces.dispose();
    return threshold;
  });

export function distance(a, b) {
  let cosine = 0;
  for (let i = 0; i < a.length; i++) cosine += a[i] * b[i];
  return 1 - cosine;
}

/** The mean of the samples' descriptors, at unit length. */
export function meanOf(samples) {
  const sum = new Float32Array(samples[0].descriptor.length);
  for (const { descriptor } of samples) for (let i = 0; i < sum.length; i++) sum[i] += descriptor[i];
  const length = Math.sqrt(1 - distance(sum, sum));
  return sum.map((value) => value / length);
}
