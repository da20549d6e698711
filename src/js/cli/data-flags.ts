import { type Command, Option } from "commander";
import { LAYOUTS, type Layout } from "../labels/layout.js";

/** How to read the labels of every data set that a command is given. */
export interface DataFlags {
  layout?: Layout;
  labelColumn?: string[];
}

/** Adds the options of `DataFlags`. Pass the parsed flags on to `readDataSet`. */
export const addDataFlags = (command: Command): Command =>
  command
    .addOption(
      new Option(
        "--layout <kind>",
        "what names the person in a folder: each subfolder, the start of a file's name, or all of it",
      ).choices(LAYOUTS),
    )
    .option(
      "--label-column <column>",
      "the heading or number of the column that names the person in a list; repeat it to join columns",
      (column: string, earlier: string[] = []) => [...earlier, column],
    );
