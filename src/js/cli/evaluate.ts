import { type Command, Option } from "commander";
import { wholeNumber, wholeNumbers } from "./arguments.js";
import { addDataFlags } from "./data-flags.js";
import type { EvaluateFlags } from "./evaluate-flags.js";
import { METHODS_HELP, methodList } from "./methods.js";

const DATA_HELP = `
Data: a folder with a subfolder for each person; a folder of files named like subject01.happy;
a folder that holds train/ and test/; or a list of path;label rows.`;

export function addEvaluate(program: Command): void {
  const choice = (flags: string, description: string, ...choices: string[]) =>
    new Option(flags, description).choices(choices);
  addDataFlags(program.command("evaluate"))
    .description("compare methods on a set of labelled images")
    .argument("<data>", "a folder or a list")
    .optionsGroup("Methods:")
    .option(
      "-m, --methods <list>",
      "default: eigenfaces,fisherfaces,lbph, and fisher-lbp,neural for photos",
      methodList,
    )
    .addOption(choice("--preset <name>", "where the defaults come from", "tuned", "opencv"))
    .addOption(choice("--lighting <name>", "what is done about lighting", "none", "equalize", "normalize"))
    .addOption(choice("--classifier <name>", "what ranks the people", "nearest", "svm", "forest"))
    .option("--components <count>", "the most eigenfaces or fisherfaces to keep", wholeNumber)
    .option("--model <file>", "SFace, for the neural method (default: the package's own network)")
    .optionsGroup("Splits (choose one):")
    .option("--folds <count>", "test on each fold in turn (default: 5)", wholeNumber)
    .option("--leave-one-out", "test on each image in turn")
    .option("--first <count>", "train on each person's first images", wholeNumber)
    .option("--random <count>", "train on random images of each person", wholeNumber)
    .option("--test <data>", "test on a second folder or list")
    .option("--pairs <list>", "judge pairs: two paths a row, or LFW's format")
    .optionsGroup("Measures:")
    .option("--repeats <count>", "draws for --random (default: 10) and --training-sizes (3)", wholeNumber)
    .option("--seed <number>", "the same seed gives the same splits (default: 0)", wholeNumber)
    .option("--open-set", "also search with people who are left out of training")
    .option("--component-counts <list>", "also try these numbers of components", wholeNumbers)
    .option("--training-sizes <list>", "also try these numbers of training images a person", wholeNumbers)
    .option("--sweeps", "also try a usual range of both")
    .optionsGroup("Images (default: judged from a few of them):")
    .addOption(new Option("--photos", "find and align the face in each").conflicts("crops"))
    .option("--crops", "use each as it is")
    .addOption(
      choice("--face <which>", "the face to use where there are several", "largest", "central").default("largest"),
    )
    .optionsGroup("Output:")
    .option("--json", "print every figure as JSON")
    .option("--report <file.html>", "write a page of plots; implies --open-set and --sweeps")
    .option("--plots <folder>", "write each plot as an SVG file")
    .option("--csv <file.csv>", "write the table for a spreadsheet")
    .option("--sweeps-csv <file.csv>", "write each sweep's accuracies and times; implies --sweeps if none is chosen")
    .addHelpText("after", `${DATA_HELP}\n${METHODS_HELP}`)
    .action(async (data: string, flags: EvaluateFlags) => (await import("./comparison.js")).compare(data, flags));
}
