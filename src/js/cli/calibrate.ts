import { resolve } from "node:path";
import type { Command } from "commander";
import { describeError, OwnfaceError } from "../error.js";
import type { Method, ModelOptions, RecognizerOptions } from "../index.js";
import { printCalibration } from "./calibration-report.js";
import { addDataFlags, type DataFlags } from "./data-flags.js";
import { readBytes, writeAtomically } from "./files.js";
import { openRecognizer } from "./recognizer.js";
import { print, printJson } from "./terminal.js";

interface Flags extends DataFlags {
  method?: Method;
  model?: string;
  preset?: ModelOptions["preset"];
  modelOptions?: string;
  crowd?: string[];
  groups?: string[];
  labels?: string;
  groupColumn?: string[];
  check?: string[];
  output?: string;
  json?: boolean;
}

export function addCalibrate(program: Command): void {
  addDataFlags(program.command("calibrate"))
    .description("measure the thresholds that keep to each false match rate")
    .argument("<sets...>", "folders with a subfolder for each person, or lists of path;label; the worst decides")
    .option("--method <name>", "neural (default), fisher-lbp or lbph")
    .option("--model <file>", "an ONNX model, or with --method fisher-lbp, weights from `ownface fit`")
    .option("--preset <name>", "the settings of a known ONNX model, such as sface")
    .option("--model-options <file>", 'the rest of `model` as JSON, such as { "mean": 127.5, "std": 128 }')
    .option("--crowd <sets...>", "thousands of other people, to find where strangers look alike")
    .option("--groups <sets...>", "sets of one group or camera each, within which twice the rate is allowed")
    .option("--labels <list>", "path;group for the sets' photos, to keep and report the rate within those groups too")
    .option("--group-column <columns...>", "the headings or numbers of that list's columns of groups")
    .option("--check <sets...>", "other people, on whom the curve is only tried")
    .option("-o, --output <file>", "write the curve as JSON, to pass as `curve`")
    .option("--json", "print the curve and the evidence as JSON")
    .action(async (sources: string[], flags: Flags) => {
      const { loadTuning, readSets } = await import("./tuning.js");
      const { calibrate } = await import("./calibration.js");
      const options = await recognizerOptions(flags);
      const calibration = await calibrate(await loadTuning(), options, {
        sets: await readSets(sources, flags),
        checks: await readSets(flags.check, flags),
        crowd: await readSets(flags.crowd, flags),
        groups: await readSets(flags.groups, flags),
        labels: await readLabels(flags),
      });
      if (flags.json) printJson(calibration);
      else printCalibration(calibration);
      if (!flags.output) return;
      await writeAtomically(flags.output, `${JSON.stringify(calibration.curve)}\n`);
      if (!flags.json) print(`Wrote ${flags.output}. Pass its contents as \`curve\` to createRecognizer.`);
    });
}

async function recognizerOptions({ method, model, preset, modelOptions }: Flags): Promise<RecognizerOptions> {
  if (!model) {
    if (!preset && !modelOptions) return { method };
    const lacking = new OwnfaceError("bad-option", "That model is not in the package. Add --model <file>.");
    if (modelOptions) throw lacking;
    const options = { method, model: { preset } };
    const refuse = (error: OwnfaceError) => Promise.reject(error.code === "bad-model" ? lacking : error);
    await (await openRecognizer(options).catch(refuse)).dispose();
    return options;
  }
  const named = preset ?? (method === "fisher-lbp" ? method : undefined);
  const given = modelOptions ? await readJson(modelOptions) : {};
  return { method, model: { ...given, ...(named && { preset: named }), source: model } };
}

async function readLabels({ labels: list, groupColumn }: Flags): Promise<Map<string, Set<string>>> {
  const groups = new Map<string, Set<string>>();
  if (!list) return groups;
  const { readSampleList } = await import("./lists.js");
  for (const column of groupColumn?.map((one) => [one]) ?? [undefined]) {
    for (const { path, label } of (await readSampleList(list, column, "--group-column")).rows) {
      groups.set(label, (groups.get(label) ?? new Set<string>()).add(resolve(path)));
    }
  }
  return new Map([...groups].sort(([a], [b]) => (a < b ? -1 : 1)));
}

async function readJson(path: string) {
  const text = new TextDecoder().decode(await readBytes(path));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new OwnfaceError("bad-option", `${path} is not JSON in UTF-8 (${describeError(error)}).`);
  }
}
