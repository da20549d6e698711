import { type Command, Option } from "commander";
import { describeError, OwnfaceError } from "../error.js";
import type { RecognizerOptions } from "../index.js";
import { readBytes, writeAtomically } from "./files.js";
import { print, printJson } from "./terminal.js";

interface Flags {
  method?: "fisher-lbp" | "lbph" | "neural";
  model?: string;
  preset?: string;
  modelOptions?: string;
  check?: string[];
  output?: string;
  json?: boolean;
}

export function addCalibrate(program: Command): void {
  program
    .command("calibrate")
    .description("measure the thresholds that keep to each false match rate")
    .argument("<sets...>", "folders with a subfolder for each person, or lists of path;label; the worst decides")
    .addOption(
      new Option("--method <name>", "default: fisher-lbp, or neural with --model").choices([
        "fisher-lbp",
        "lbph",
        "neural",
      ]),
    )
    .option("--model <file>", "an ONNX model, or with --method fisher-lbp, weights from `ownface fit`")
    .option("--preset <name>", "the settings of a known ONNX model, such as sface")
    .option("--model-options <file>", 'the rest of `model` as JSON, such as { "mean": 127.5, "std": 128 }')
    .option("--check <sets...>", "other people, on whom the curve is only tried")
    .option("-o, --output <file>", "write the curve as JSON, to pass as `curve`")
    .option("--json", "print the curve and the evidence as JSON")
    .action(async (sources: string[], flags: Flags) => {
      const { calibrate, loadTuning, printCalibration, readSets } = await import("./tuning.js");
      const options = await recognizerOptions(flags);
      const [sets, checks] = [await readSets(sources), await readSets(flags.check ?? [])];
      const calibration = await calibrate(await loadTuning(), options, sets, checks);
      if (flags.json) printJson(calibration);
      else printCalibration(calibration);
      if (!flags.output) return;
      await writeAtomically(flags.output, `${JSON.stringify(calibration.curve)}\n`);
      if (!flags.json) print(`Wrote ${flags.output}. Pass its contents as \`curve\` to createRecognizer.`);
    });
}

async function recognizerOptions({ method, model, preset, modelOptions }: Flags): Promise<RecognizerOptions> {
  if (!model) {
    if (!preset && !modelOptions && method !== "neural") return method ? { method } : {};
    throw new OwnfaceError("bad-option", "A neural model needs its file. Add --model <file>.");
  }
  const named = preset ?? (method === "fisher-lbp" ? method : undefined);
  const given = modelOptions ? await readJson(modelOptions) : {};
  return { ...(method && { method }), model: { ...given, ...(named && { preset: named }), source: model } };
}

async function readJson(path: string) {
  const text = new TextDecoder().decode(await readBytes(path));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new OwnfaceError("bad-option", `${path} is not JSON in UTF-8 (${describeError(error)}).`);
  }
}
