// The public options, and their checks on the caller's thread.
import { resolve } from "#platform/files";
import { movable } from "../channel/transfer.js";
import { OwnfaceError } from "../error.js";
import type { Wasm } from "../generated/faces.js";
import { copyBytes, expect, type RunOptions, withoutUndefined } from "../run-options.js";
import type { Secret } from "../storage/sealed-file.js";

/** A model file that the package does not hold. */
export interface ModelOptions
  extends Omit<Wasm.NeuralOptions, "preset">,
    Pick<Wasm.RecognizerOptions, "curve" | "threshold"> {
  /** A known ONNX model, or `fisher-lbp` for weights from `npx ownface fit`. Leave it out for an ONNX model of your own. */
  preset?: Wasm.NeuralPreset | "fisher-lbp";
  /** A URL, a path in Node, or the file's bytes. */
  source: string | URL | Uint8Array | ArrayBuffer;
}

export interface RecognizerOptions extends Wasm.RecognizerOptions, RunOptions, Secret {
  model?: ModelOptions;
  /** What `save` returned. With `store`, its people are added to the store. */
  gallery?: Uint8Array | ArrayBuffer;
  /** A name under which the gallery is kept, encrypted, in IndexedDB. */
  store?: string;
}

/** Options of one call, which replace the recognizer's. */
export type CallOptions = Pick<Wasm.RecognizerOptions, "falseMatchRate" | "minFace">;

/** The face to use among several: one of the results of `detect`, or its box. */
export type FaceChoice = Wasm.BoundingBox | { box: Wasm.BoundingBox };

/** Options of a call that needs one face from each image. */
export interface SubjectOptions extends CallOptions {
  /** The face to use. With several images, a list with an entry, which may be `undefined`, for each. */
  face?: FaceChoice | (FaceChoice | undefined)[];
}

export type Query = CallOptions & { face?: Wasm.BoundingBox };

export type CapturedModel = Omit<ModelOptions, "source" | "curve" | "threshold"> & { source: string | Uint8Array };

/** Fixes the model's source, and moves its thresholds to the settings, where Rust reads them. */
export function captureModel(options: ModelOptions | undefined, settings: Wasm.RecognizerOptions) {
  if (options === undefined) return { settings };
  expect(typeof options === "object" && options !== null, "`model`", options, '{ preset: "sface", source }');
  const { source, curve, threshold, ...rest } = options;
  if (!source) throw new OwnfaceError("bad-model", "`model.source` is missing. Give the file's URL, path or bytes.");
  const isNeural = rest.preset !== "fisher-lbp";
  const { method = isNeural ? "neural" : undefined } = settings;
  const fits = (method === "neural") === isNeural && method !== "lbph";
  expect(fits, "With this `model`, `method`", method, "left out");
  const held =
    typeof source === "string" || source instanceof URL ? `${resolve(source)}` : copyBytes(source, "`model.source`");
  if (typeof held !== "string") movable(held.buffer);
  return {
    model: { ...withoutUndefined(rest), source: held } satisfies CapturedModel,
    settings: { ...settings, ...withoutUndefined({ method, curve, threshold }) },
  };
}

/** One query for each of `count` images. */
export function queriesFor(count: number, options: SubjectOptions): Query[] {
  expect(typeof options === "object" && options !== null, "The options", options, "an object");
  const { face, ...rest } = options;
  expect(rest.minFace == null || typeof rest.minFace === "number", "`minFace`", rest.minFace, "a number");
  const choices = Array.isArray(face) ? face : face === undefined ? Array(count).fill(undefined) : [face];
  expect(choices.length === count, "`face`", face, `a list with one entry for each of the ${count} images`);
  return Array.from(choices, (choice) => {
    const { x, y, width, height } = Object(choice?.box ?? choice);
    return withoutUndefined({ ...rest, face: choice === undefined ? undefined : { x, y, width, height } });
  });
}

/** A name in the one Unicode form, so that both ways to type "Zoë" are one person. */
export function canonicalName(name: string): string {
  expect(typeof name === "string" && !/\p{Surrogate}/u.test(name), "The name", name, "a string of whole characters");
  return name.normalize();
}
