import type { ClassicContender, Protocol } from "../classic/evaluation.js";
import type { DataFlags } from "./data-flags.js";
import type { ChosenMethod } from "./methods.js";

export interface EvaluateFlags
  extends DataFlags,
    Omit<Protocol, "test" | "pairs">,
    Pick<ClassicContender, "preset" | "lighting" | "components" | "classifier"> {
  methods?: ChosenMethod[];
  test?: string;
  pairs?: string;
  photos?: boolean;
  crops?: boolean;
  face: "largest" | "central";
  model?: string;
  json?: boolean;
  report?: string;
  plots?: string;
  csv?: string;
  sweepsCsv?: string;
}
