import { OwnfaceError } from "../error.js";
import type { ModelOptions, Recognizer, RecognizerOptions } from "../index.js";

/** `createRecognizer`, loaded only by the commands that come to need it. */
export const openRecognizer = async (options?: RecognizerOptions): Promise<Recognizer> =>
  (await import("../index.js")).createRecognizer(options);

/** The value of `--model`, as the recognizer takes it. */
export function sface(source: string | undefined): ModelOptions {
  if (source) return { preset: "sface", source };
  throw new OwnfaceError("bad-option", "The neural method needs --model. `ownface model sface` downloads one.");
}
