import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import { readAsset } from "../assets.js";
import { naming } from "../error.js";
import { locateFiles } from "../faces/files.js";
import { wholeNumber } from "./arguments.js";
import { printCalibration } from "./calibration-report.js";
import { addDataFlags, type DataFlags } from "./data-flags.js";
import { onFile, writeAtomically } from "./files.js";
import { count, print, withProgress } from "./terminal.js";
import type { PhotoSet, Tuning } from "./tuning.js";

interface Flags extends DataFlags {
  output: string;
  calibrate?: string[];
  check?: string[];
  seed: number;
}

/** Without --calibrate, one person in this many is kept out of the fit to calibrate on. */
const HELD_OUT = 5;

export function addFit(program: Command): void {
  addDataFlags(program.command("fit"))
    .description("fit fisher-lbp weights to photos of your own, and calibrate them")
    .argument("<set>", "a folder with a subfolder for each person, or a list of path;label")
    .requiredOption("-o, --output <file>", "where to write the weights")
    .option("--calibrate <sets...>", "other people to set the thresholds on (default: a fifth of the set's)")
    .option("--check <sets...>", "yet other people, on whom the thresholds are only tried")
    .option("--seed <number>", "the same photos and seed give the same weights", wholeNumber, 0)
    .action(async (source: string, flags: Flags) => {
      const { checkPeople, loadTuning, readSet, readSets } = await import("./tuning.js");
      const { calibrate } = await import("./calibration.js");
      // A fit takes minutes, so what can be found wrong beforehand is.
      await onFile("write", flags.output, () => accessSync(dirname(flags.output), constants.W_OK));
      const whole = await readSet(source, flags);
      const [training, ...sets] = flags.calibrate
        ? [whole, ...(await readSets(flags.calibrate, flags))]
        : holdOut(whole);
      const checks = await readSets(flags.check, flags);
      const wasm = await loadTuning();
      await checkPeople(wasm, sets);

      const { weights, faces } = await fit(wasm, training, flags.seed);
      const calibration = await calibrate(wasm, { model: { preset: "fisher-lbp", source: weights } }, { sets, checks });
      await writeAtomically(flags.output, wasm.withCurve(weights, calibration.curve));
      printCalibration(calibration);
      print(`Wrote ${flags.output}, fitted on ${count(faces, "face")}.`);
      print(`Use it as model: { preset: "fisher-lbp", source: ${JSON.stringify(flags.output)} }`);
    });
}

/** Weights tell the people that they were fitted on apart too well for those to set a threshold. */
function holdOut({ name, samples }: PhotoSet): [PhotoSet, PhotoSet] {
  const people = [...new Set(samples.map(({ label }) => label))];
  const held = new Set(people.filter((_, index) => index % HELD_OUT === HELD_OUT - 1));
  return [
    { name, samples: samples.filter(({ label }) => !held.has(label)) },
    { name: `${name} (held-out fifth)`, samples: samples.filter(({ label }) => held.has(label)) },
  ];
}

/** A weights file with no curve yet, and the number of faces behind it. */
async function fit(wasm: Tuning, set: PhotoSet, seed: number): Promise<{ weights: Uint8Array; faces: number }> {
  const { eachPhoto } = await import("./tuning.js");
  const files = locateFiles(undefined);
  const models = [
    await readAsset(files["blazeface-short.tflite"]),
    await readAsset(files["face-mesh.tflite"]),
  ] as const;
  const photos = await naming(set.name, () => new wasm.Photos(...models, set.samples.length));
  const used = await eachPhoto(
    wasm,
    set,
    ({ data, width, height }, { label }) => photos.add(label, data, width, height) || undefined,
  );
  const weights = await withProgress((onProgress) => naming(set.name, () => photos.fit(seed, onProgress)));
  photos.free();
  return { weights, faces: used.length };
}
