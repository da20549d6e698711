// How the data sets are used to judge a recognizer.
import { readFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { byPerson, shared, shuffled } from "../../tests/support/data.mjs";
import { seeded } from "../../tests/support/synthetic.mjs";

export const DRAWS = 20;

/** LFW's `pairsDevTest`, as places among the samples of `lfw/test`. The first 500 are of one person. */
export function lfwPairs(samples) {
  const places = new Map(samples.map(({ image }, index) => [basename(image, extname(image)), index]));
  const place = (name, number) => places.get(`${name}_${number.padStart(4, "0")}`);
  const lines = readFileSync(shared("data/lfw/pairsDevTest.txt"), "utf8").trim().split(/\r?\n/).slice(1);
  return lines.map((line) => line.split("\t")).map(([a, i, b, j]) => [place(a, i), j ? place(b, j) : place(a, b)]);
}

/** Draws of three photos to enrol, with the rest to verify. */
export const threePhotos = (samples) =>
  Array.from({ length: DRAWS }, (_, seed) => seeded(seed)).flatMap((random) =>
    [...byPerson(samples).values()].map((own) => {
      const order = shuffled(own, random);
      return { enrolled: order.slice(0, 3), probes: order.slice(3) };
    }),
  );

const dayOf = ({ image }) => basename(image).split("-")[0];

/** For NUAA: draws of three frames of a person's first day, with the frames of their later days. */
export const anotherDay = (samples) =>
  Array.from({ length: DRAWS }, (_, seed) => seeded(seed)).flatMap((random) =>
    [...byPerson(samples).values()].flatMap((own) => {
      const [first, later] = [true, false].map((isFirst) =>
        own.filter((one) => (dayOf(one) === dayOf(own[0])) === isFirst),
      );
      return later.length ? { enrolled: shuffled(first, random).slice(0, 3), probes: later } : [];
    }),
  );
