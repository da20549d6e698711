// Acceptance and false matches of every model at its default settings, from pixels to decision.
// Name sections to run only those: `node benches/recognition.mjs accepted groups`.
// OWNFACE_MODELS chooses models, and OWNFACE_FACENET names an ONNX export of FaceNet, to add it.
import { evaluate } from "../dist/node/classic.js";
import { byPerson, dataSet, SFACE, shuffled } from "../tests/support/data.mjs";
import { GROUPS } from "../tests/support/groups.mjs";
import { attempt } from "../tests/support/liveness.mjs";
import { seeded } from "../tests/support/synthetic.mjs";
import {
  described,
  distance,
  each,
  MODELS,
  matchesAmong,
  pixelsOf,
  recognizerOf,
  withFace,
} from "./support/descriptors.mjs";
import { mean, percent, table } from "./support/measure.mjs";
import { anotherDay, lfwPairs, threePhotos } from "./support/protocols.mjs";

const number = (count) => count.toLocaleString("en");
const outOf = (count, total) => `${number(count)} of ${number(total)}`;
const share = (flags) => percent(mean(flags.map(Number)));
const facesOf = (samples) => withFace(samples).map(({ face }) => face);
const isOnePerson = (a, b) => a.label === b.label;
const familyOf = ({ label }) => label.split("-")[0];

/** A table with a column for each model. `rows` maps each row's name to what measures one model. */
async function byModel(title, rows) {
  const cells = await each(Object.entries(rows), async ([name, measure]) => [name, ...(await each(MODELS, measure))]);
  table(title, ["", ...MODELS.map(({ preset }) => preset)], cells);
}

/** A probe with no face counts as refused, and so do all those of an enrolment that is refused. */
async function acceptedIn(model, set, protocol) {
  const trials = protocol(await described(model, dataSet(set)));
  const verdicts = await each(trials, async ({ enrolled, probes }) => {
    const faces = await recognizerOf(model);
    const isIn = await faces.enroll("someone", facesOf(enrolled)).catch(() => false);
    return each(probes, async ({ face }) => Boolean(isIn && face && (await faces.verify("someone", face)).match));
  });
  return share(verdicts.flat());
}

const accepted = () =>
  byModel("The right person is accepted", {
    "NUAA, another day, three frames enrolled": (model) => acceptedIn(model, "nuaa/live", anotherDay),
    "Caltech, three photos enrolled": (model) => acceptedIn(model, "caltech", threePhotos),
    async "LFW, the 500 true pairs of pairsDevTest"(model) {
      const [samples, faces] = [await described(model, dataSet("lfw/test")), await recognizerOf(model)];
      const pairs = lfwPairs(samples)
        .slice(0, 500)
        .map((pair) => facesOf(pair.map((place) => samples[place])));
      return share(await each(pairs, async ([a, b]) => Boolean(b && (await faces.compare(a, b)).match)));
    },
    async "LFW, any two photos of a development-test person"(model) {
      const { matches, pairs } = await matchesAmong(model, await described(model, dataSet("lfw/test")), isOnePerson);
      return percent(matches / pairs);
    },
    async "LFW pairsDevTest, right at the best threshold"(model) {
      const samples = await described(model, dataSet("lfw/test"));
      const methods = [{ name: "model", descriptors: samples.map(({ face }) => face?.descriptor ?? null) }];
      return percent((await evaluate(samples, { methods, pairs: lfwPairs(samples) })).methods[0].accuracy);
    },
  });

async function groups() {
  const rows = await each(Object.entries(GROUPS), async ([name, samplesOf]) => {
    const cells = await each(MODELS, async (model) => {
      const samples = await described(model, samplesOf());
      const strangers = await matchesAmong(model, withFace(samples), (a, b) => !isOnePerson(a, b));
      const own = await matchesAmong(model, samples, isOnePerson);
      return {
        strangers,
        own,
        cell: strangers.matches + (own.pairs ? `; ${percent(own.matches / own.pairs, 0)}` : ""),
      };
    });
    const [{ strangers, own }] = cells;
    return [name, number(strangers.pairs), own.pairs ? number(own.pairs) : "", ...cells.map(({ cell }) => cell)];
  });
  const header = ["Group", "Pairs of strangers", "True pairs", ...MODELS.map(({ preset }) => preset)];
  table("False matches; true pairs accepted", header, rows);
}

/** Enrols up to three photos of each of `members`, and searches for `probes`. */
async function search(model, members, probes) {
  const faces = await recognizerOf(model);
  for (const [name, own] of members) await faces.enroll(name, facesOf(own), { force: true });
  return each(withFace(probes), async ({ label, face }) => ({ label, name: (await faces.identify(face))[0].name }));
}

/** In each group, either half of the people is enrolled in turn, and the other half is searched for. */
async function strangers() {
  const inGroup = (samplesOf) => async (model) => {
    const people = [...byPerson(withFace(await described(model, samplesOf())))];
    const found = await each([0, 1], (half) => {
      const members = people.flatMap(([name, own], index) => (index % 2 === half ? [[name, own.slice(0, 3)]] : []));
      return search(
        model,
        members,
        people.flatMap(([, own], index) => (index % 2 === half ? [] : own)),
      );
    });
    return outOf(found.flat().filter(({ name }) => name).length, found.flat().length);
  };
  const rows = Object.entries(GROUPS).map(([name, samplesOf]) => [name, inGroup(samplesOf)]);
  await byModel("Strangers whom `identify` names, with up to three photos enrolled", Object.fromEntries(rows));
}

/** `unlock` matches a face before it sets a challenge. Strangers who are far apart cannot get one, and are not tried. */
async function unlocks() {
  const inGroup = (samplesOf) => async (model) => {
    const samples = withFace(await described(model, samplesOf()));
    const { matched } = await matchesAmong(model, samples, (a, b) => !isOnePerson(a, b), { falseMatchRate: 1e-3 });
    const isChallenged = async ([owner, visitor]) => {
      const [frame, faces] = [await pixelsOf(model, visitor), await recognizerOf(model)];
      await faces.enroll("owner", owner.face);
      return (await attempt(faces, "owner", () => frame, { frames: 8 })).wasChallenged;
    };
    const counted = async (pairs) => outOf((await each(pairs, isChallenged)).filter(Boolean).length, pairs.length);
    return `${await counted(matched)}; ${await counted(samples.slice(0, 20).map((sample) => [sample, sample]))}`;
  };
  const rows = Object.entries(GROUPS).map(([name, samplesOf]) => [name, inGroup(samplesOf)]);
  await byModel("`unlock` sets a challenge: to the nearest strangers; to the enrolled photo", Object.fromEntries(rows));
}

/** Everyone is enrolled from their first photo, and searched for in the others. */
async function firstAndRest(model, samples) {
  const people = [...byPerson(withFace(await described(model, samples)))];
  const members = people.map(([name, [first]]) => [name, [first]]);
  const found = await search(
    model,
    members,
    people.flatMap(([, own]) => own.slice(1)),
  );
  const wrong = found.filter(({ label, name }) => name && name !== label).length;
  return `${share(found.map(({ label, name }) => name === label))}; ${outOf(wrong, found.length)}`;
}

const crowds = () =>
  byModel("Relatives and large galleries", {
    async "FIW: pairs of relatives that match"(model) {
      const areRelated = (a, b) => familyOf(a) === familyOf(b) && !isOnePerson(a, b);
      const { matches, pairs } = await matchesAmong(
        model,
        withFace(await described(model, dataSet("fiw"))),
        areRelated,
      );
      return outOf(matches, pairs);
    },
    async "FIW: pairs from two families that match"(model) {
      const samples = withFace(await described(model, dataSet("fiw")));
      const { matches, pairs } = await matchesAmong(model, samples, (a, b) => familyOf(a) !== familyOf(b));
      return outOf(matches, pairs);
    },
    "FIW, all enrolled: named rightly; wrongly": (model) => firstAndRest(model, dataSet("fiw")),
    "LFW, all 963 enrolled: named rightly; wrongly": (model) => firstAndRest(model, dataSet("lfw/test")),
  });

/** The share of enrolments that are refused. Each is a list of calls, and each call a list of samples. */
async function refused(model, enrolments) {
  const outcomes = await each(enrolments, async (calls) => {
    const faces = await recognizerOf(model);
    const enrolling = each(calls, (samples) => faces.enroll("someone", facesOf(samples)));
    return enrolling.then(
      () => false,
      (error) => error.code === "mixed-people" || Promise.reject(error),
    );
  });
  return `${share(outcomes)} of ${number(outcomes.length)}`;
}

async function mixing() {
  const peopleIn = async (model, set, photos) =>
    [...byPerson(withFace(await described(model, dataSet(set)))).values()].filter((own) => own.length >= photos);
  const mixed = (set, photos) => async (model) => {
    const [people, random] = [await peopleIn(model, set, photos), seeded(1)];
    const draw = () =>
      shuffled(people, random)
        .slice(0, 2)
        .map((own) => shuffled(own, random).slice(0, photos));
    return refused(
      model,
      Array.from({ length: 500 }, () => (photos > 1 ? [draw().flat()] : draw())),
    );
  };
  const sound = (set, protocol) => async (model) => {
    const trials = protocol((await peopleIn(model, set, 4)).flat());
    return refused(
      model,
      trials.map(({ enrolled, probes }, index) => [enrolled, [probes[index % probes.length]]]),
    );
  };
  await byModel("Enrolments that are refused as mixed", {
    "Two people, a photo each in two calls: LFW": mixed("lfw/test", 1),
    "The same: Caltech": mixed("caltech", 1),
    "The same: NUAA": mixed("nuaa/live", 1),
    "Two people, three photos each in one call: Caltech": mixed("caltech", 3),
    "The same: NUAA, three each": mixed("nuaa/live", 3),
    "One person, two photos: LFW": async (model) => {
      const people = await peopleIn(model, "lfw/test", 2);
      return refused(
        model,
        people.map(([first, second]) => [[first], [second]]),
      );
    },
    "One person, three photos and then one: Caltech": sound("caltech", threePhotos),
    "The same, on another day: NUAA": sound("nuaa/live", anotherDay),
  });
}

async function precision() {
  const samples = dataSet("lfw/test").filter((_, index) => index % 5 === 0);
  const rows = await each([{ preset: "compact" }, SFACE], async (model) => {
    const [rounded, exact] = await each([model, { ...model, precision: "f32" }], async (one) =>
      facesOf(await described(one, samples)),
    );
    const cosines = exact.map(({ descriptor }, index) => 1 - distance(descriptor, rounded[index].descriptor));
    return [model.preset, cosines.length, mean(cosines).toFixed(4), Math.min(...cosines).toFixed(4)];
  });
  table("`int8` beside `f32`, on LFW", ["Model", "Photos", "Mean cosine", "Lowest cosine"], rows);
}

const sections = { accepted, groups, strangers, unlocks, crowds, mixing, precision };
const asked = process.argv.slice(2);
for (const [name, section] of Object.entries(sections)) if (!asked.length || asked.includes(name)) await section();
