// Search, memory, saving, loading and storing as the gallery grows. Each person has one random descriptor.
import { createRecognizer } from "../dist/node/index.js";
import { shared } from "../tests/support/data.mjs";
import { galleryFile, randomDescriptor, shapeOf, templateOf } from "../tests/support/gallery-file.mjs";
import { watchWasmMemory } from "../tests/support/memory.mjs";
import { openPage } from "../tests/support/page.mjs";
import { readPixels } from "./support/images.mjs";
import { median, megabytes, ms, table, time } from "./support/measure.mjs";

const wasmMemory = watchWasmMemory();
const nobody = await createRecognizer({ minFace: 0.2 });
const shape = await shapeOf(nobody);
const photo = readPixels(shared("inputs/plain.jpg"));
const key = new Uint8Array(32);

const galleryOf = (count) =>
  galleryFile({
    ...shape,
    people: Array.from({ length: count }, (_, i) => [`${i}`, [randomDescriptor(shape.length, i)]]),
  });

const probes = Array.from({ length: 101 }, (_, i) => templateOf(shape.model, randomDescriptor(shape.length, -1 - i)));
const searchTime = (faces) => time((turn) => faces.identify(probes[turn % probes.length]), { runs: 101, warmUp: 20 });

const [one, other] = [(await nobody.describe(photo))[0], (await nobody.describe(shared("data/orl/s1/1.pgm")))[0]];
async function compareThousand() {
  for (let turn = 0; turn < 1000; turn++) await nobody.compare(one, other);
}
table(
  "Two described faces in Node",
  ["Call", "Time"],
  [["`compare`", `${(await time(compareThousand)).toFixed(1)} µs`]],
);

const rows = [];
for (const count of [1000, 10_000, 100_000]) {
  const [gallery, faces] = [galleryOf(count), await createRecognizer({ minFace: 0.2 })];
  const before = wasmMemory();
  const loading = await time(() => faces.import(gallery), { runs: 1, warmUp: 0 });
  const memory = wasmMemory() - before;
  const saving = await time(() => faces.save({ key }), { runs: 3, warmUp: 0 });
  rows.push([
    count.toLocaleString("en"),
    ms(await searchTime(faces)),
    megabytes(memory),
    megabytes(gallery.length),
    ms(loading),
    ms(saving),
  ]);
}
table("The gallery in Node", ["People", "Search", "Memory, with loading", "File", "Load", "Save under a key"], rows);

const stored = [];
for (const count of [10, 1000, 10_000]) {
  const gallery = galleryOf(count);
  const { page, close } = await openPage({ routes: { "/gallery": (_request, response) => response.end(gallery) } });
  const { opening, enrolling } = await page.evaluate(async () => {
    const { createRecognizer } = await import("/ownface/browser/index.js");
    const options = { store: "bench", minFace: 0.2 };
    await (await createRecognizer({ ...options, gallery: await (await fetch("/gallery")).arrayBuffer() })).dispose();
    const photo = await createImageBitmap(await (await fetch("/shared/inputs/plain.jpg")).blob());
    let start = performance.now();
    const faces = await createRecognizer(options);
    const [opening, enrolling] = [performance.now() - start, []];
    for (let i = 0; i < 31; i++) {
      start = performance.now();
      await faces.enroll(`new ${i}`, photo);
      enrolling.push(performance.now() - start);
    }
    return { opening, enrolling };
  });
  await close();
  stored.push([count.toLocaleString("en"), ms(opening), ms(median(enrolling))]);
}
table("The store in Chromium", ["People", "`createRecognizer`", "`enroll`, until on disk"], stored);
