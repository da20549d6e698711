// A recognizer's options, and their checks on the caller's thread.
import { resolve } from "#platform/files";
import { movable } from "../channel/transfer.js";
import type { Wasm } from "../generated/faces.js";
import { copyBytes, expect, type RunOptions, withoutUndefined } from "../run-options.js";
import type { Secret } from "../storage/sealed-file.js";

/** What describes faces. Leave out `preset` for an ONNX model of your own. */
export interface ModelOptions
  extends Omit<Wasm.ModelOptions, "source">,
    Pick<Wasm.RecognizerOptions, "curve" | "threshold"> {
  /** A URL, a path in Node, or the file's bytes, for a model that the package does not hold. */
  source?: string | URL | Uint8Array | ArrayBuffer;
}

export interface RecognizerOptions extends Omit<Wasm.RecognizerOptions, "model">, RunOptions, Secret {
  model?: ModelOptions;
  /** What `save` returned. With `store`, its samples are added to the store, each only once. */
  gallery?: Uint8Array | ArrayBuffer;
  /** A name under which the gallery is kept, encrypted, in IndexedDB. */
  store?: string;
}

/** The settings as Rust reads them, and the URL or a private copy of the model's file. */
export interface CapturedSettings {
  settings: Wasm.RecognizerOptions;
  source?: string | Uint8Array | undefined;
}

export function captureSettings(
  options: ModelOptions | undefined,
  settings: Omit<Wasm.RecognizerOptions, "model">,
): CapturedSettings {
  if (options === undefined) return { settings };
  expect(typeof options === "object" && options !== null, "`model`", options, '{ preset: "sface", source }');
  const { source: given, curve, threshold, ...rest } = options;
  const source = given ? hold(given) : undefined;
  const model = withoutUndefined({ ...rest, source: source && (typeof source === "string" ? source : "bytes") });
  return { settings: { ...settings, ...withoutUndefined({ model, curve, threshold }) }, source };
}

function hold(source: NonNullable<ModelOptions["source"]>): string | Uint8Array {
  if (typeof source === "string" || source instanceof URL) return `${resolve(source)}`;
  const copy = copyBytes(source, "`model.source`");
  movable(copy.buffer);
  return copy;
}
