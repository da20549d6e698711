// Aligns the central face of each photo in <folder>/<person>/, as the library does before it describes one.
// Prints a line of JSON with each crop's person, and then the 112x112 RGB crops.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createRecognizer } from "ownface";

const [folder] = process.argv.slice(2);
// LBPH has no weights, so this runs before any are trained.
const faces = await createRecognizer({ method: "lbph", minFace: 0.3 });
const [people, crops] = [[], []];
for (const person of readdirSync(folder).sort()) {
  for (const photo of readdirSync(join(folder, person)).sort()) {
    const [face] = await faces.align(join(folder, person, photo), { face: "central" });
    if (!face) continue;
    people.push(person);
    crops.push(face.image.data);
  }
}
process.stdout.write(Buffer.concat([Buffer.from(`${JSON.stringify(people)}\n`), ...crops]));
