// Loads the wasm and the model files that a setup names, side by side.
import { loadAsset, parseAsset, readAsset } from "../assets.js";
import glue, { type Wasm } from "../generated/faces.js";
import { hasRelaxedSimd } from "../support.js";
import { instantiate } from "../wasm.js";
import type { Files } from "./files.js";
import { loadCached } from "./model-cache.js";

export type Bindings = ReturnType<typeof glue>;

const MODEL_FIX = "Check `model.source`.";
const NEURAL_FIX = "Check that `model.source` is the whole .onnx file. `npx ownface model sface` downloads SFace.";
const DETECTOR_FIX = "Check that `detector.source` is the whole .onnx file. `npx ownface model yunet` downloads it.";

/** The two binaries differ only in their kernels, so one glue serves both. */
export const loadWasm = (files: Files): Promise<Bindings> =>
  instantiate(glue, files[hasRelaxedSimd() ? "faces_relaxed.wasm" : "faces.wasm"]);

export async function loadLocator(loading: Promise<Bindings>, files: Files): Promise<Wasm.Locator> {
  const urls = [files["blazeface-short.tflite"], files["face-mesh.tflite"]] as const;
  const [wasm, shortRange, mesh] = await Promise.all([loading, readAsset(urls[0]), readAsset(urls[1])]);
  return parseAsset(urls.join(" or "), () => new wasm.Locator(shortRange, mesh));
}

/** `source` is the URL or the bytes of a model that is not in the package. */
export async function loadDescriber(
  setup: Wasm.Setup,
  files: Files,
  source: string | Uint8Array | undefined,
): Promise<Wasm.Describer> {
  const parse = async (bytes: Uint8Array) => {
    setup.checkFileLength(bytes.length);
    return setup.describer(bytes);
  };
  if (source === undefined) {
    const packaged = setup.weightsFile() as keyof Files | undefined;
    return packaged ? loadAsset(files[packaged], parse) : parse(new Uint8Array());
  }
  const [load, fix] = setup.isNeural() ? [loadCached, NEURAL_FIX] : [loadAsset, MODEL_FIX];
  if (typeof source === "string") return load(source, parse, fix);
  return parseAsset(`the ${source.length} bytes of \`model.source\``, () => parse(source), fix);
}

export async function loadCurve(wasm: Bindings, setup: Wasm.Setup, files: Files) {
  const packaged = setup.curveFile() as keyof Files | undefined;
  return packaged && loadAsset(files[packaged], (bytes) => new wasm.PackagedCurve(bytes));
}

export async function addDetector(recognizer: Wasm.Recognizer, source: string | Uint8Array): Promise<void> {
  const add = async (bytes: Uint8Array) => recognizer.addYunet(bytes);
  if (typeof source === "string") return loadCached(source, add, DETECTOR_FIX);
  return parseAsset(`the ${source.length} bytes of \`detector.source\``, () => add(source), DETECTOR_FIX);
}
