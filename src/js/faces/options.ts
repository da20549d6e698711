// A recognizer's options, and their checks on the caller's thread.
import { resolve } from "#platform/files";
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

export interface RecognizerOptions extends Omit<Wasm.RecognizerOptions, "model" | "detector">, RunOptions, Secret {
  model?: ModelOptions;
  /** A detector for small faces and profiles. `npx ownface model yunet` downloads its file. */
  detector?: { preset: Wasm.DetectorPreset; source: NonNullable<ModelOptions["source"]> };
  /** The most workers that `describeAll` uses. Default: one for each core, up to 8. */
  workers?: number;
  /** What `save` returned. With `store`, its samples are added to the store, each only once. */
  gallery?: Uint8Array | ArrayBuffer;
  /** A name under which the gallery is kept, encrypted, in IndexedDB. */
  store?: string;
}

/** The settings as Rust reads them, and the URL or a private copy of the model's file and of the detector's. */
export interface CapturedSettings {
  settings: Wasm.RecognizerOptions;
  source?: string | Uint8Array | undefined;
  detector?: string | Uint8Array | undefined;
}

export function captureSettings(
  model: RecognizerOptions["model"],
  detector: RecognizerOptions["detector"],
  settings: Omit<Wasm.RecognizerOptions, "model" | "detector">,
): CapturedSettings {
  const captured: CapturedSettings = { settings };
  if (model !== undefined) {
    expect(typeof model === "object" && model !== null, "`model`", model, '{ preset: "sface", source }');
    const { source, curve, threshold, ...rest } = model;
    captured.source = source ? hold(source, "`model.source`") : undefined;
    const named = withoutUndefined({ ...rest, source: captured.source && nameOf(captured.source) });
    captured.settings = { ...settings, ...withoutUndefined({ model: named, curve, threshold }) };
  }
  if (detector !== undefined) {
    expect(Boolean(detector?.source), "`detector`", detector, '{ preset: "yunet", source }');
    captured.detector = hold(detector.source, "`detector.source`");
    captured.settings = { ...captured.settings, detector: { ...detector, source: nameOf(captured.detector) } };
  }
  return captured;
}

const nameOf = (source: string | Uint8Array) => (typeof source === "string" ? source : "bytes");

const hold = (source: NonNullable<ModelOptions["source"]>, name: string): string | Uint8Array =>
  typeof source === "string" || source instanceof URL ? `${resolve(source)}` : copyBytes(source, name);
