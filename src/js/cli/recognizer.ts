import { join } from "node:path";
import type { ModelOptions, Recognizer, RecognizerOptions } from "../index.js";

/** Where `ownface model` puts a model unless told otherwise. */
export const MODELS_FOLDER = "models";
export const USUAL_SFACE = join(MODELS_FOLDER, "sface.onnx");

/** `createRecognizer`, loaded only by the commands that come to need it. */
export const openRecognizer = async (options?: RecognizerOptions): Promise<Recognizer> =>
  (await import("../index.js")).createRecognizer(options);

/** The value of `--model`, as the recognizer takes it. */
export const sface = (source: string | undefined): ModelOptions | undefined =>
  source === undefined ? undefined : { preset: "sface", source };
