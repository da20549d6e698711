// How often face-api accepts the right person when it is held to a false match rate of 1e-4.
import { dataSet } from "../tests/support/data.mjs";
import { GROUPS } from "../tests/support/groups.mjs";
import { callInPage, openPeersPage, served } from "./support/detection-speed.mjs";
import { mean, percent, table } from "./support/measure.mjs";
import { anotherDay, lfwPairs } from "./support/protocols.mjs";

const session = await openPeersPage();

async function described(samples) {
  const descriptors = await callInPage(session.page, "describeWithFaceApi", samples.map(served));
  return samples.map((sample, index) => ({ ...sample, descriptor: descriptors[index] }));
}

/** Euclidean, as face-api measures it. A missed face is infinitely far. */
function distance({ descriptor: a }, { descriptor: b }) {
  if (!a || !b) return Number.POSITIVE_INFINITY;
  let squares = 0;
  for (let i = 0; i < a.length; i++) squares += (a[i] - b[i]) ** 2;
  return Math.sqrt(squares);
}

const distancesIn = (samples, isOnePerson) =>
  Float32Array.from(
    samples.flatMap((a, index) =>
      samples.slice(0, index).flatMap((b) => ((a.label === b.label) === isOnePerson ? distance(a, b) : [])),
    ),
  ).sort();

/** The loosest threshold at which no more than this share of the strangers match. */
function thresholdAt(rate, samples) {
  const distances = distancesIn(
    samples.filter(({ descriptor }) => descriptor),
    false,
  );
  return distances[Math.floor(rate * distances.length)];
}

const [lfw, nuaa] = [await described(dataSet("lfw/test")), await described(dataSet("nuaa/live"))];
const inGroups = [];
for (const name of ["FairFace, East Asian", "FairFace, Black", "FG-NET, 3 to 12"])
  inGroups.push(thresholdAt(3e-4, await described(GROUPS[name]())));
await session.close();

const overAll = thresholdAt(1e-4, lfw);
const thresholds = {
  "1e-4 on LFW's own strangers": overAll,
  "Also 3e-4 among East Asian faces, Black faces and children": Math.min(overAll, ...inGroups),
};
const truePairs = lfwPairs(lfw)
  .slice(0, 500)
  .map(([a, b]) => distance(lfw[a], lfw[b]));
// Its FaceMatcher takes the mean of the distances to a person's descriptors.
const laterDays = anotherDay(nuaa).flatMap(({ enrolled, probes }) =>
  probes.map((probe) => mean(enrolled.filter(({ descriptor }) => descriptor).map((one) => distance(one, probe)))),
);
const within = (distances, threshold) => percent(mean(Array.from(distances, (one) => Number(one < threshold))));
table(
  "face-api, tiny detector at 160 px: the right person is accepted",
  ["Held to", "Threshold", "NUAA, another day", "LFW, the 500 true pairs", "NUAA's strangers who match"],
  Object.entries(thresholds).map(([name, threshold]) => [
    name,
    threshold.toFixed(3),
    ...[laterDays, truePairs, distancesIn(nuaa, false)].map((distances) => within(distances, threshold)),
  ]),
);
