// Unlock: how often a photo passes, and how often a real change of pose or expression does.
import { createRecognizer } from "../dist/node/index.js";
import { byPerson, dataSet, SFACE } from "../tests/support/data.mjs";
import { SITTERS, turned } from "../tests/support/film.mjs";
import { actOut, attackWithPhoto, attackWithPrint, CHALLENGES, turnSlowly } from "../tests/support/liveness.mjs";
import { seeded } from "../tests/support/synthetic.mjs";
import { readPixels } from "./support/images.mjs";
import { table } from "./support/measure.mjs";

const count = (results, key) => results.filter((result) => result[key]).length;

async function photos() {
  const faces = await createRecognizer();
  const every = (name, step) => dataSet(name).filter((_, index) => index % step === 1);
  const [pool, random] = [[...every("caltech", 3), ...every("orl", 5), ...every("lfw/test", 30)], seeded(1)];
  const [flat, bent, prints] = [[], [], []];
  for (const [index, { image }] of pool.entries()) {
    const way = { bent: index % 3 > 0, ways: 4 };
    (way.bent ? bent : flat).push(await attackWithPhoto(faces, readPixels(image), CHALLENGES[index % 4], random, way));
  }
  for (const run of byPerson(dataSet("nuaa/prints")).values()) {
    const frames = run.map(({ image }) => readPixels(image));
    for (const [index, challenge] of CHALLENGES.entries()) {
      prints.push(await attackWithPrint(faces, frames, challenge, 4 * index));
    }
  }
  const row = (name, all) => [name, all.length, ...["wasChallenged", "met", "unlocked"].map((key) => count(all, key))];
  table(
    "The enrolled photo, held to the camera and moved about",
    ["Sheet", "Attempts", "Matched, and set a challenge", "Met it", "Unlocked"],
    [row("NUAA's real prints", prints), row("Simulated, flat", flat), row("Simulated, bent", bent)],
  );
  await faces.dispose();
}

/** Each person is enrolled from one photo, which is not among the frames. */
async function acts(faces) {
  const answer = async (enrolled, act) => {
    await faces.erase();
    await faces.enroll("person", enrolled);
    return act();
  };
  const turns = async (sitting) => {
    const results = [];
    for (const person of SITTERS) {
      for (const [challenge, side] of Object.entries({ "turn-left": 1, "turn-right": -1 })) {
        const [rest, ...steps] = [0, 15, 30, 45].map((degrees) => turned(person, sitting, side * degrees));
        const act = () => turnSlowly(faces, "person", challenge, rest, steps);
        results.push(await answer(turned(person, 3 - sitting, 0), act));
      }
    }
    return results;
  };
  const expression = async (challenge, look) => {
    const results = [];
    for (const { image } of dataSet("yale-a").filter(({ image }) => image.endsWith(look))) {
      const [enrolled, rest, acting] = ["happy", "normal", look].map((own) => readPixels(image.replace(look, own)));
      results.push(await answer(enrolled, () => actOut(faces, "person", challenge, rest, acting)));
    }
    return results;
  };
  return {
    "Turn: Pointing'04, second sitting": await turns(2),
    "Turn: Pointing'04, first sitting": await turns(1),
    'Blink: Yale A, "sleepy"': await expression("blink", "sleepy"),
    'Open mouth: Yale A, "surprised"': await expression("open-mouth", "surprised"),
  };
}

async function people() {
  const columns = [];
  for (const model of [undefined, SFACE]) {
    const faces = await createRecognizer({ model });
    columns.push(await acts(faces));
    await faces.dispose();
  }
  const cell = (all) => `${count(all, "unlocked")} of ${all.length} (${count(all, "wasChallenged")} matched)`;
  const rows = Object.keys(columns[0]).map((act) => [act, ...columns.map((column) => cell(column[act]))]);
  table("Real people", ["Act", "`compact`", "`sface`"], rows);
}

const parts = { photos, people };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
