// Memory over long use, and time and memory at ten times the usual size.
import { createRecognizer } from "ownface";
import { output } from "../scripts/lib/shell.mjs";
import { shared } from "../tests/support/data.mjs";
import { collect, inChromium, inNode } from "../tests/support/endurance.mjs";
import { galleryFile, randomDescriptor, shapeOf } from "../tests/support/gallery-file.mjs";
import { watchWasmMemory } from "../tests/support/memory.mjs";
import { centreOf, place, sideBySide } from "../tests/support/transform.mjs";
import { readPixels } from "./support/images.mjs";
import { megabytes, ms, table, time, times } from "./support/measure.mjs";

const LOOPS = { frames: 10_000, rounds: 200 };

const resident = (pids) =>
  output("ps", ["-o", "rss=", "-p", pids.join()])
    .split("\n")
    .reduce((bytes, kilobytes) => bytes + 1024 * kilobytes, 0);

async function longUse() {
  const rows = [];
  for (const [where, start] of Object.entries({ Node: inNode, Chromium: inChromium })) {
    const runner = await start();
    for (const [loop, count] of Object.entries(LOOPS)) {
      const [held, processes] = [[], []];
      let right = 0;
      for (const share of [0.1, 0.4, 0.5]) {
        right += await runner[loop](share * count);
        held.push(await runner.memory());
        processes.push(resident(await runner.pids()));
      }
      const series = (sizes) => sizes.map(megabytes).join(", ");
      rows.push([where, `${count} ${loop}`, right, series(held), series(processes)]);
    }
    await runner.close();
  }
  const header = ["Where", "Work", "Named rightly", "JavaScript and wasm", "Resident, all processes"];
  table("Memory after a tenth, half and all of a long run; a round is create, enrol, identify, dispose", header, rows);
}

const photo = readPixels(shared("inputs/plain.jpg"));
const first = await createRecognizer();
const [{ box }] = await first.detect(photo);
const shape = await shapeOf(first);
await first.dispose();

const portrait = (width, height, options) =>
  place(photo, { size: { width, height }, from: centreOf(box), scale: height / 2 / box.height, ...options });

function crowd(across, down) {
  const row = sideBySide(...Array(across).fill(portrait(180, 180)));
  const data = Buffer.concat(Array(down).fill(row.data));
  return place({ data, width: row.width, height: down * row.height }, { size: { width: 1280, height: 960 } });
}

function strangers(count) {
  const people = Array.from({ length: count }, (_, i) => [`${i}`, [randomDescriptor(shape.length, i)]]);
  return galleryFile({ ...shape, people });
}

const takes = (count) => Array.from({ length: count }, (_, i) => portrait(320, 240, { degrees: i / 4 - 6 }));

/** Each makes its input for a size, and returns the call to time. */
const CASES = [
  [
    "identify, by megapixels",
    [12, 120],
    (faces, size) => {
      const image = portrait(4 * Math.floor(Math.sqrt(size / 12) * 1000), 3 * Math.floor(Math.sqrt(size / 12) * 1000));
      return () => faces.identify(image);
    },
  ],
  [
    "identify, by faces in 1280x960",
    [3, 30],
    async (faces, size) => {
      const image = size === 3 ? crowd(3, 1) : crowd(6, 5);
      const { length } = await faces.identify(image);
      if (length !== size) throw new Error(`${length} faces were found, and not ${size}.`);
      return () => faces.identify(image);
    },
  ],
  [
    "identify, by people",
    [1000, 10_000],
    async (faces, size) => {
      await faces.import(strangers(size));
      return () => faces.identify(photo, { minFace: 0.2 });
    },
  ],
  [
    "erase, import and save, by people",
    [1000, 10_000],
    (faces, size) => {
      const gallery = strangers(size);
      return () => Promise.all([faces.erase(), faces.import(gallery), faces.save({ plain: true })]);
    },
  ],
  [
    "enroll, by samples of one person",
    [5, 50],
    (faces, size) => {
      const images = takes(size);
      return (run) => faces.enroll(`${run}`, images);
    },
  ],
  [
    "verify, by samples of one person",
    [5, 50],
    async (faces, size) => {
      await faces.enroll("Ada", takes(size));
      return () => faces.verify("Ada", photo);
    },
  ],
];

async function tenTimes() {
  const rows = [];
  for (const [name, sizes, prepare] of CASES) {
    const [durations, peaks] = [[], []];
    for (const size of sizes) {
      // An instance's memory never shrinks, so its size at the end is its peak.
      const wasmBytes = watchWasmMemory();
      const faces = await createRecognizer();
      await faces.enroll("Ada", photo);
      durations.push(await time(await prepare(faces, size), { runs: 3, warmUp: 1 }));
      peaks.push(wasmBytes());
      await faces.dispose();
      await collect();
    }
    const growth = times(durations[1] / durations[0]);
    rows.push([name, sizes.join(", "), durations.map(ms).join(", "), growth, peaks.map(megabytes).join(", ")]);
  }
  table("Ten times the usual size, in Node", ["Call", "Sizes", "Time", "Growth", "Peak wasm memory"], rows);
}

await longUse();
await tenTimes();
