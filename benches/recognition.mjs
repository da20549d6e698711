// Accuracy and false matches of the methods that need no download, from pixels to decision.
// Name sections to run only those: `node benches/recognition.mjs pairs accepted`.
import { readFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { decode, evaluate } from "../dist/node/classic.js";
import { createRecognizer } from "../dist/node/index.js";
import { at } from "../scripts/lib/shell.mjs";
import glue from "../src/js/generated/tuning.js";
import { byPerson, shared, split } from "../tests/support/data.mjs";
import { SPOILS } from "../tests/support/spoil.mjs";
import { seeded } from "../tests/support/synthetic.mjs";
import { described, distance, meanOf, photosOf, subjectOf, thresholdFor } from "./support/descriptors.mjs";
import { mean, percent, table } from "./support/measure.mjs";

const FIXED = ["fisher-lbp", "lbph"];
const ONE_CAMERA = ["orl", "yale-a", "caltech"];
const SETS = [...ONE_CAMERA, "lfw/test"];
const ROUNDS = 20;

const rate = (share) => (share ? share.toExponential(1) : "0");
const withFace = (samples) => samples.filter(({ descriptor }) => descriptor);

/** Awaits `work` for one item after another. */
async function each(items, work) {
  const results = [];
  for (const item of items) results.push(await work(item));
  return results;
}

async function pairs() {
  const photos = photosOf("lfw/test");
  const places = new Map(photos.map(({ image }, index) => [basename(image, extname(image)), index]));
  const place = (name, number) => places.get(`${name}_${number.padStart(4, "0")}`);
  const lines = readFileSync(shared("data/lfw/pairsDevTest.txt"), "utf8").trim().split(/\r?\n/).slice(1);
  const listed = lines
    .map((line) => line.split("\t"))
    .map(([a, i, b, j]) => [place(a, i), j ? place(b, j) : place(a, b)]);
  const rows = await each(FIXED, async (name) => {
    const descriptors = (await described(name, "lfw/test")).map(({ descriptor }) => descriptor ?? null);
    const [{ accuracy, interval }] = (await evaluate(photos, { methods: [{ name, descriptors }], pairs: listed }))
      .methods;
    const missed = descriptors.filter((descriptor) => !descriptor).length;
    return [name, percent(accuracy), interval.map((end) => percent(end)).join(" to "), `${missed} of ${photos.length}`];
  });
  table("LFW pairsDevTest, ten folds, misses counted", ["Method", "Accuracy", "95% interval", "No face"], rows);
}

/** A photo with no face counts as refused, and a person who enrols one has a sample fewer. */
async function accepted() {
  const rows = await each(FIXED, async (method) => {
    const thresholds = await each([1, 2, 3], (samples) => thresholdFor(method, samples));
    const inSet = async (set) => {
      const samples = await described(method, set);
      const round = (_, seed) => {
        const { train, test } = split(samples, 3, seeded(seed));
        const enrolled = byPerson(withFace(train));
        const passes = ({ label, descriptor }) => {
          const own = enrolled.get(label);
          return descriptor && own && distance(descriptor, meanOf(own)) <= thresholds[own.length - 1];
        };
        return test.filter(passes).length / test.length;
      };
      return percent(mean(Array.from({ length: ROUNDS }, round)));
    };
    return [method, thresholds[2].toFixed(3), ...(await each(ONE_CAMERA, inSet))];
  });
  table(`Accepted with three photos enrolled, mean of ${ROUNDS} draws`, ["Method", "Threshold", ...ONE_CAMERA], rows);
}

/** Every photo is enrolled, with the next `count - 1` of its person, and meets every photo of the others. */
function falseMatchesAmong(samples, count, threshold) {
  let [matches, comparisons] = [0, 0];
  for (const [label, own] of byPerson(samples)) {
    const others = samples.filter((other) => (count === 1 ? other.label > label : other.label !== label));
    for (let first = 0; first < own.length && count <= own.length; first++) {
      const template = meanOf([...own, ...own].slice(first, first + count));
      matches += others.filter(({ descriptor }) => distance(descriptor, template) <= threshold).length;
      comparisons += others.length;
    }
  }
  return `${matches} of ${comparisons.toLocaleString("en")}`;
}

async function falseMatches() {
  const cases = FIXED.flatMap((method) => [1, 3].map((count) => [method, count]));
  const rows = await each(cases, async ([method, count]) => {
    const threshold = await thresholdFor(method, count);
    const inSet = async (set) => falseMatchesAmong(withFace(await described(method, set)), count, threshold);
    return [method, count, ...(await each(SETS, inSet))];
  });
  table("False matches at the default threshold", ["Method", "Enrolled", ...SETS], rows);
}

/** Half of the people, up to 50, are enrolled. Up to 200 photos of the others are searched for. */
async function strangers() {
  const rows = await each([...FIXED, "eigenfaces", "fisherfaces"], async (method) => {
    const inSet = async (set) => {
      const people = [...byPerson(withFace(await described(FIXED[0], set)))];
      const known = people.filter(([, own], index) => index % 2 && own.length >= 3).slice(0, 50);
      const faces = await createRecognizer({ method });
      for (const [name, own] of known) {
        const three = own.slice(0, 3);
        await faces.enroll(
          name,
          three.map(({ image }) => image),
          { face: three.map(({ box }) => box) },
        );
      }
      const probes = people.flatMap(([, own], index) => (index % 2 ? [] : own)).slice(0, 200);
      const named = await each(probes, async ({ image }) => (await faces.identify(image)).some(({ name }) => name));
      await faces.dispose();
      return `${named.filter(Boolean).length} of ${probes.length}`;
    };
    return [method, ...(await each(SETS, inSet))];
  });
  table("Strangers whom `identify` names", ["Method", ...SETS], rows);
}

/** Runs the statistics of `ownface calibrate` on descriptors that are already at hand. */
async function unseen() {
  const wasm = glue();
  await wasm({ module_or_path: await WebAssembly.compile(readFileSync(at("dist/assets/tuning.wasm"))) });
  const unseenRates = (sets, checks) => {
    const calibrator = new wasm.Calibrator();
    for (const samples of [...sets, ...checks]) {
      const labels = samples.map(({ label }) => label);
      const values = new Float32Array(samples.length * samples[0].descriptor.length);
      for (const [index, { descriptor }] of samples.entries()) values.set(descriptor, index * descriptor.length);
      calibrator.add(
        values,
        Uint32Array.from(labels, (label) => labels.indexOf(label)),
      );
    }
    const rates = calibrator.finish(sets.length).sets.map(({ unseenRate }) => unseenRate);
    calibrator.free();
    return rates;
  };
  const rows = await each(FIXED, async (method) => {
    const sets = await each(SETS, async (set) => withFace(await described(method, set)));
    const halves = Array.from({ length: ROUNDS }, (_, seed) => {
      const random = seeded(seed);
      const parts = sets.slice(0, -1).map((samples) => {
        const people = [...byPerson(samples).values()].map((own) => [random(), own]).sort(([a], [b]) => a - b);
        return [0, 1].map((half) => people.flatMap(([, own], index) => (index % 2 === half ? own : [])));
      });
      return unseenRates(...[0, 1].map((half) => parts.map((part) => part[half]))).slice(parts.length);
    });
    return [
      [method, "the other sets", ...unseenRates(sets, []).map(rate)],
      [
        method,
        `half of the people, mean of ${ROUNDS} draws`,
        ...ONE_CAMERA.map((_, set) => rate(mean(halves.map((draw) => draw[set])))),
        "-",
      ],
    ];
  });
  table(
    "False match rate on people whom the calibration never saw, asking for 1e-4",
    ["Method", "Calibrated on", ...SETS],
    rows.flat(),
  );
}

/** Both photos of a pair are spoilt in the same way, which is when strangers draw together. */
async function spoilt() {
  const recognizers = await each(FIXED, (method) => createRecognizer({ method, minFace: 0.15 }));
  const photos = await each(split(photosOf("orl"), 4).train, async ({ label, image }) => {
    const pixels = await decode(image);
    return { label, pixels, face: subjectOf(await recognizers[0].detect(pixels), pixels) };
  });
  const rows = await each(Object.entries(SPOILS), async ([name, spoil]) => {
    const images = photos.flatMap(({ label, pixels, face }, seed) =>
      face ? { label, image: spoil(pixels, face, seed) } : [],
    );
    const cells = await each(FIXED.keys(), async (index) => {
      const [faces, loosest] = [recognizers[index], await thresholdFor(FIXED[index], 1)];
      const found = withFace(await each(images, async (one) => ({ ...one, ...(await faces.describe(one.image))[0] })));
      const strangers = found.flatMap((a) => found.flatMap((b) => (a.label < b.label ? [[a, b]] : [])));
      // `compare` may tighten the threshold, so it has the last word on each pair that comes near.
      const near = strangers.filter(([a, b]) => distance(a.descriptor, b.descriptor) <= loosest);
      const verdicts = await each(near, ([a, b]) => faces.compare(a.image, b.image, { face: [a, b] }));
      return `${verdicts.filter(({ match }) => match).length} of ${strangers.length.toLocaleString("en")}`;
    });
    return [name, ...cells];
  });
  table("False matches between spoilt ORL photos in which a face is still described", ["Photos", ...FIXED], rows);
}

const sections = { pairs, accepted, falseMatches, strangers, unseen, spoilt };
const asked = process.argv.slice(2);
for (const [name, section] of Object.entries(sections)) if (!asked.length || asked.includes(name)) await section();
