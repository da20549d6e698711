// Watch: how many visits on another day get their name, beside single frames, and how many strangers do.
import { basename } from "node:path";
import { createRecognizer } from "../dist/node/index.js";
import { byPerson, dataSet, SFACE, shuffled } from "../tests/support/data.mjs";
import { held, play, SITTERS, turned } from "../tests/support/film.mjs";
import { seeded } from "../tests/support/synthetic.mjs";
import { readPixels } from "./support/images.mjs";
import { percent, table } from "./support/measure.mjs";

const [DRAWS, HALF_A_SECOND] = [10, 15];

/** For each draw, each person's photos to enrol, and their visits. NUAA's frames are seconds apart, so each is held. */
function* nuaa() {
  const dayOf = ({ image }) => basename(image).split("-")[0];
  const people = [...byPerson(dataSet("nuaa/live"))].map(([name, samples]) => {
    const days = byPerson(samples.map((sample) => ({ label: dayOf(sample), image: readPixels(sample.image) })));
    return [name, ...[...days.values()].map((day) => day.map(({ image }) => image))];
  });
  const random = seeded(1);
  for (let draw = 0; draw < DRAWS; draw++) {
    const from = (day) => held([...day.slice(draw), ...day.slice(0, draw)], 4);
    yield people.map(([name, first, ...later]) => ({
      name,
      enrolled: shuffled(first, random).slice(0, 3),
      visits: later.map(from),
      asStranger: draw < 2 ? [first, ...later].map(from) : [],
    }));
  }
}

/** The head turns to 45 degrees on each side. */
function* pointing() {
  const sweep = [0, 0, 15, 30, 45, 30, 15, 0, -15, -30, -45, -30, -15, 0];
  for (const sitting of [1, 2]) {
    yield SITTERS.map((name) => {
      const poses = new Map([...new Set(sweep)].map((turn) => [turn, turned(name, 3 - sitting, turn)]));
      const visits = [
        held(
          sweep.map((turn) => poses.get(turn)),
          4,
        ),
      ];
      return { name, enrolled: [turned(name, sitting, 0)], visits, asStranger: visits };
    });
  }
}

async function measure(faces, draws) {
  const [own, strangers, stills, described] = [[], [], [], new Map()];
  const describe = async (image) => {
    if (!described.has(image)) described.set(image, await faces.describe(image, { face: "largest", minFace: 0.15 }));
    return described.get(image);
  };
  for (const people of draws) {
    const enrol = async ({ name, enrolled }) =>
      faces.enroll(name, (await Promise.all(enrolled.map(describe))).flat(), { force: true });
    await faces.erase();
    for (const person of people) await enrol(person);
    for (const person of people) {
      for (const visit of person.visits) {
        own.push({ name: person.name, ...(await play(faces, visit)) });
        for (const image of new Set(visit)) {
          stills.push((await faces.identify(await describe(image)))[0]?.name === person.name);
        }
      }
      await faces.forget(person.name);
      for (const visit of person.asStranger) strangers.push(await play(faces, visit));
      await enrol(person);
    }
  }
  const share = (all, holds) => percent(all.filter(holds).length / all.length);
  const named = own.filter(({ name, namings }) => namings.length && namings.every((naming) => naming[2].name === name));
  const later = named.flatMap(({ views, namings }) => views.slice(namings[0][1]));
  return [
    own.length,
    share(stills, Boolean),
    share(own, (visit) => named.includes(visit) && visit.namings[0][1] < HALF_A_SECOND),
    share(own, (visit) => named.includes(visit) && visit.namings.length === 1),
    share(later, ([track]) => track?.name),
    `${strangers.filter(({ namings }) => namings.length).length} of ${strangers.length}`,
  ];
}

const rows = [];
for (const name of process.env.OWNFACE_MODELS?.split(",") ?? ["compact", "sface"]) {
  const faces = await createRecognizer({ model: name === "sface" ? SFACE : { preset: name } });
  rows.push([`\`${name}\``, "NUAA, three frames of the first day", ...(await measure(faces, nuaa()))]);
  rows.push([`\`${name}\``, "Pointing'04, one photo of the other sitting", ...(await measure(faces, pointing()))]);
  await faces.dispose();
}
const figures = ["One frame is named", "Named in 0.5 s", "Named, and once", "Frames that keep it", "Strangers named"];
table("Visits on another day", ["Model", "Enrolled from", "Visits", ...figures], rows);
