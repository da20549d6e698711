import { gzipSync } from "node:zlib";
import { type Command, Option } from "commander";
import { naming, OwnfaceError } from "../error.js";
import type { ReadOptions } from "../opencv.js";
import { decimalNumber, imageSize } from "./arguments.js";
import { PRIVATE, readBytes, writeAtomically } from "./files.js";
import { count, print, warn, withProgress } from "./terminal.js";

interface ExportFlags {
  train?: "eigenfaces" | "fisherfaces" | "lbph";
  threshold?: number;
}

export function addOpenCv(program: Command): void {
  const opencv = program.command("opencv").description("convert to and from OpenCV's model files");
  opencv
    .command("import")
    .description("turn OpenCV's file into a model for load() of ownface/classic")
    .argument("<file>", "a .yml or .xml file, compressed or not")
    .argument("<model>", "the model to write")
    .option("--size <WxH>", "the training images' size, for Eigenfaces and Fisherfaces", imageSize)
    .option("--numeric-labels", "keep OpenCV's numbers, even where it has names for them")
    .action(importModel);
  opencv
    .command("export")
    .description("write a file for OpenCV's read()")
    .argument("<model>", "a saved model; with --train, a folder or list of crops")
    .argument("<file>", "the .yml or .xml file to write; add .gz to compress it")
    .addOption(
      new Option("--train <method>", "train first, as OpenCV would").choices(["eigenfaces", "fisherfaces", "lbph"]),
    )
    .option("--threshold <distance>", "the distance from which OpenCV answers -1", decimalNumber)
    .action(exportModel);
}

async function importModel(file: string, output: string, options: ReadOptions): Promise<void> {
  const { fromOpenCV } = await import("../opencv.js");
  const bytes = await readBytes(file);
  const model = await naming(file, () => fromOpenCV(bytes, options));
  await writeAtomically(output, await model.save(), PRIVATE);
  const { method, samples, labels } = model.info;
  print(`Wrote ${output}: ${method}, ${count(samples, "sample")} with ${count(labels.length, "label")}.`);
  if (model.threshold !== null) {
    warn(`OpenCV refused distances from ${model.threshold} up. The model only ranks, so apply that limit yourself.`);
  }
}

async function exportModel(source: string, file: string, { train: method, threshold }: ExportFlags): Promise<void> {
  const [, syntax, compressed] = /\.(ya?ml|xml)(\.gz)?$/i.exec(file) ?? [];
  if (!syntax) throw new OwnfaceError("bad-option", `${file} names no format. End it with .yml or .xml.`);
  const [{ load, train }, { toOpenCV }] = await Promise.all([import("../classic.js"), import("../opencv.js")]);

  const trainOn = async (method: NonNullable<ExportFlags["train"]>) => {
    const { notesOnUnused, readDataSet } = await import("./dataset.js");
    const data = await readDataSet(source);
    notesOnUnused(data).forEach(warn);
    const samples = data.samples.map(({ label, path }) => ({ label, image: path }));
    return withProgress((onProgress) => train(method, samples, { preset: "opencv", onProgress }));
  };
  const model = method
    ? await trainOn(method)
    : await readBytes(source).then((bytes) => naming(source, () => load(bytes)));
  const bytes = await toOpenCV(model, { format: syntax.toLowerCase() === "xml" ? "xml" : "yaml", threshold });
  await writeAtomically(file, compressed ? gzipSync(bytes) : bytes, PRIVATE);
  print(`Wrote ${file}: ${model.info.method}, ${count(model.info.samples, "sample")}.`);
}
