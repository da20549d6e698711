// Unlock: how often a photo passes, and how often a real change of pose or expression does.
import { createRecognizer } from "../dist/node/index.js";
import { byPerson, dataSet } from "../tests/support/data.mjs";
import { actOut, attackWithPhoto, CHALLENGES } from "../tests/support/liveness.mjs";
import { seeded } from "../tests/support/synthetic.mjs";
import { readPixels } from "./support/images.mjs";
import { percent, table } from "./support/measure.mjs";

const faces = await createRecognizer();
const count = (results, key) => results.filter((result) => result[key]).length;

async function photos() {
  const every = (name, step) => dataSet(name).filter((_, index) => index % step === 1);
  const [pool, random] = [[...every("caltech", 2), ...every("orl", 3), ...every("lfw/test", 30)], seeded(1)];
  const [flat, bent] = [[], []];
  for (const [index, { image }] of [...pool, ...pool.filter((_, index) => index % 3 === 0)].entries()) {
    const isBent = index >= pool.length;
    const result = await attackWithPhoto(faces, readPixels(image), CHALLENGES[index % 4], random, { bent: isBent });
    (isBent ? bent : flat).push(result);
  }
  const row = (name, all) => [name, all.length, ...["wasChallenged", "met", "unlocked"].map((key) => count(all, key))];
  table(
    "The enrolled photo, held to the camera and swung about",
    ["Sheet", "Sequences", "Matched, and set a challenge", "Met it", "Unlocked"],
    [row("Flat", flat), row("Bent", bent)],
  );
}

/** Both pictures are enrolled, so that only the liveness check is measured. */
async function answer(challenge, resting, acting) {
  await faces.erase();
  await faces.enroll("person", [resting, acting]);
  return actOut(faces, "person", challenge, resting, acting);
}

async function people() {
  const [turns, bestTurns] = [[], []];
  for (const samples of byPerson(dataSet("orl")).values()) {
    const [takes, own] = [[], []];
    for (const image of samples.map(({ image }) => readPixels(image))) {
      takes.push({ image, yaw: (await faces.detect(image))[0].pose.yaw });
    }
    const [rest] = takes.toSorted((a, b) => Math.abs(a.yaw) - Math.abs(b.yaw));
    for (const { image, yaw } of takes.filter(({ yaw }) => Math.abs(yaw - rest.yaw) > 15)) {
      own.push(await answer(yaw > rest.yaw ? "turn-left" : "turn-right", rest.image, image));
    }
    turns.push(...own);
    if (own.length) bestTurns.push({ unlocked: count(own, "unlocked") > 0 });
  }
  const expression = async (challenge, look) => {
    const results = [];
    for (const { image } of dataSet("yale-a").filter(({ image }) => image.endsWith(look))) {
      results.push(await answer(challenge, readPixels(image.replace(look, ".normal")), readPixels(image)));
    }
    return results;
  };
  const row = (name, all) => [name, all.length, percent(count(all, "unlocked") / all.length, 0)];
  table(
    "Real changes, from one picture at rest to one picture of the act",
    ["Act", "Tried", "Unlocked"],
    [
      row("Turn: ORL's pictures more than 15° from the person's most frontal", turns),
      row("Turn: the same people, by any of those pictures", bestTurns),
      row("Blink: Yale A, sleepy", await expression("blink", ".sleepy")),
      row("Open mouth: Yale A, surprised", await expression("open-mouth", ".surprised")),
    ],
  );
}

await photos();
await people();
await faces.dispose();
