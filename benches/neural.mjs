// The accuracy of the neural method, from photos to decisions. It times nothing, so it uses every core.
// OWNFACE_FACENET names an ONNX export of FaceNet, to add it.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { shared } from "../tests/support/data.mjs";
import { mean, percent, table } from "./support/measure.mjs";

const sface = { preset: "sface", source: shared("models/face_recognition_sface_2021dec_int8bq.onnx") };
const presets = { SFace: sface };
if (process.env.OWNFACE_FACENET) presets.FaceNet = { preset: "facenet", source: process.env.OWNFACE_FACENET };

async function start(trial, model, set) {
  const worker = new Worker(new URL("neural/trials.mjs", import.meta.url), { workerData: { trial, model, set } });
  return (await once(worker, "message"))[0];
}

const each = (models, trial, set) =>
  Promise.all(Object.entries(models).map(async ([name, model]) => ({ name, ...(await start(trial, model, set)) })));

const [pairs, caltech, orl, kiosks] = await Promise.all([
  each(
    {
      "SFace, f32": { ...sface, precision: "f32" },
      ...presets,
      "MobileFace V2": { source: shared("models/mobileface_v2.onnx") },
    },
    "pairs",
  ),
  each(presets, "threePhotos", "caltech"),
  each(presets, "threePhotos", "orl"),
  each({ SFace: sface }, "kiosk"),
]);

/** A pair with a missed face is wrong, whether or not it shows one person. */
const accuracy = (pairs, threshold) =>
  mean(pairs.map(({ same, distance }) => Number(distance < Infinity && same === distance <= threshold)));

/** Each tenth of the pairs is judged at the threshold that is best for the other nine. */
function crossValidated(pairs) {
  const grid = Array.from({ length: 200 }, (_, step) => step / 200);
  const folds = Array.from({ length: 10 }, (_, fold) => {
    const [held, rest] = [true, false].map((isHeld) => pairs.filter((_, at) => (at % 10 === fold) === isHeld));
    const scores = grid.map((threshold) => accuracy(rest, threshold));
    const best = grid.filter((_, at) => scores[at] === Math.max(...scores));
    return accuracy(held, best[best.length >> 1]);
  });
  return mean(folds);
}

table(
  "LFW pairsDevTest, end to end",
  [
    "Model",
    "Right, threshold by 10-fold cross-validation",
    "Right at the default threshold",
    "Pairs with a missed face",
  ],
  pairs.map(({ name, pairs, threshold }) => [
    name,
    percent(crossValidated(pairs)),
    threshold ? percent(accuracy(pairs, threshold)) : "no curve",
    pairs.filter(({ distance }) => distance === Infinity).length,
  ]),
);

const [exact, rounded] = pairs.map(({ descriptors }) => descriptors.filter(Boolean));
const cosines = exact.map((descriptor, photo) =>
  descriptor.reduce((sum, value, at) => sum + value * rounded[photo][at], 0),
);
table(
  "SFace in int8 beside f32, on those photos",
  ["Photos", "Mean cosine", "Lowest cosine"],
  [[cosines.length, mean(cosines).toFixed(4), Math.min(...cosines).toFixed(4)]],
);

table(
  "Three photos enrolled, default threshold",
  ["Model", "Set", "Accepted", "False matches"],
  Object.entries({ Caltech: caltech, ORL: orl }).flatMap(([set, results]) =>
    results.map(({ name, probes, accepted, impostors, falseMatches }) => [
      name,
      set,
      `${percent(accepted / probes)} of ${probes}`,
      `${falseMatches} of ${impostors}`,
    ]),
  ),
);

const listed = (names) => names.map(([label, name]) => `${label} as ${name}`).join(", ");
table(
  "500 LFW people enrolled from one photo each, default setting",
  ["Model", "Enrolments refused", "Other photos named rightly", "Named wrongly", "Strangers named"],
  kiosks.map(({ name, refused, members, strangers }) => {
    const wrong = members.filter(([label, name]) => name !== null && name !== label);
    const admitted = strangers.filter(([, name]) => name !== null);
    return [
      name,
      refused,
      `${percent(mean(members.map(([label, name]) => Number(name === label))))} of ${members.length}`,
      `${wrong.length} ${listed(wrong)}`.trim(),
      `${admitted.length} of ${strangers.length} ${listed(admitted)}`.trim(),
    ];
  }),
);
