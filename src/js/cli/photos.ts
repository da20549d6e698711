// Whole photos on their way into an evaluation. The recognizer is loaded only if there are any.

import { decode } from "../classic/decode.js";
import type { DescriptorContender } from "../classic/evaluation.js";
import { type OwnfaceError, toOwnfaceError } from "../error.js";
import type { ImageInput } from "../input/index.js";
import type { LabelledFile } from "../labels/label-files.js";
import type { OnProgress } from "../progress.js";
import { arePhotos } from "../report/framing.js";
import type { EvaluateFlags } from "./evaluate-flags.js";
import type { FixedMethod } from "./methods.js";
import { openRecognizer, sface } from "./recognizer.js";

/** `position` is its place among all the files, before any was left out. */
export type Input = LabelledFile & { position: number; image: ImageInput };

/** `message` begins with the path. */
export type LeftOut = { path: string; message: string };

/** Whether the files are whole photos, and not crops. */
export const holdPhotos = (paths: string[]): Promise<boolean> =>
  arePhotos(paths, { decode, createRecognizer: openRecognizer });

/** The inputs with aligned crops for images, less those that give none. */
export async function alignAll(
  inputs: Input[],
  which: EvaluateFlags["face"],
  leaveOut: (entry: LeftOut) => void,
  onProgress: OnProgress,
): Promise<Input[]> {
  const faces = await openRecognizer();
  const aligned: Input[] = [];
  for (const [done, input] of inputs.entries()) {
    onProgress({ stage: "faces", done, total: inputs.length });
    const { path } = input;
    try {
      const [face] = await faces.align(path, { face: which });
      if (face) aligned.push({ ...input, image: face.image });
      else leaveOut({ path, message: `${path}: No face was found.` });
    } catch (error) {
      leaveOut({ path, message: unreadableOnly(error).message });
    }
  }
  await faces.dispose();
  return aligned;
}

/** Each input's descriptor, from its original file. The time includes reading it and finding the face. */
export async function describeAll(
  inputs: Input[],
  method: FixedMethod,
  { model, face: which }: EvaluateFlags,
  onProgress: OnProgress,
): Promise<DescriptorContender> {
  const faces = await openRecognizer({ method, model: method === "neural" ? sface(model) : undefined });
  const descriptors = [];
  const started = performance.now();
  for (const [done, { path }] of inputs.entries()) {
    onProgress({ stage: method, done, total: inputs.length });
    // The evaluation names an unreadable file when it comes to it.
    const [face] = await faces.describe(path, { face: which }).catch((error) => unreadableOnly(error) && []);
    descriptors.push(face?.descriptor ?? null);
  }
  const msPerImage = (performance.now() - started) / Math.max(1, inputs.length);
  await faces.dispose();
  return { name: method, descriptors, msPerImage, options: { model: faces.modelId, face: which } };
}

/** Gives back an error that is one file's fault, and throws any other. */
function unreadableOnly(thrown: unknown): OwnfaceError {
  const error = toOwnfaceError(thrown);
  if (error.code !== "bad-image" && error.code !== "too-large") throw error;
  return error;
}
