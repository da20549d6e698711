import type { Command } from "commander";
import { addCalibrate } from "./calibrate.js";
import { addEdits } from "./edits.js";
import { addEnroll } from "./enroll.js";
import { addEvaluate } from "./evaluate.js";
import { addFind } from "./find.js";
import { addFit } from "./fit.js";
import { addGroup } from "./group.js";
import { addIdentify } from "./identify.js";
import { addImport } from "./import.js";
import { addModel } from "./model.js";
import { addOpenCv } from "./opencv.js";
import { addPeople } from "./people.js";
import { addVerify } from "./verify.js";

/** Each adds its commands. It imports what is slow to load inside its action, so that the others start quickly. */
export const commands: ((program: Command) => void)[] = [
  addEvaluate,
  addEnroll,
  addIdentify,
  addVerify,
  addFind,
  addGroup,
  addPeople,
  addEdits,
  addImport,
  addModel,
  addOpenCv,
  addCalibrate,
  addFit,
];
