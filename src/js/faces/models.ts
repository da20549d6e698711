// Loads the wasm and the model files that a method needs, side by side.
import { loadAsset, parseAsset, readAsset } from "../assets.js";
import { OwnfaceError } from "../error.js";
import glue, { type Wasm } from "../generated/faces.js";
import { hasRelaxedSimd, instantiate } from "../wasm.js";
import type { Files } from "./files.js";
import { loadCached } from "./model-cache.js";
import type { CapturedModel } from "./options.js";

export type Bindings = ReturnType<typeof glue>;

const MODEL_FIX = "Check `model.source`.";
const NEURAL_FIX = "Check that `model.source` is the whole .onnx file. `npx ownface model sface` downloads SFace.";
const NO_MODEL =
  'The neural method needs its model, which the package does not hold. Get one with `npx ownface model sface`, and pass { model: { preset: "sface", source } }.';

/** The two binaries differ only in their kernels, so one glue serves both. */
export const loadWasm = (files: Files): Promise<Bindings> =>
  instantiate(glue, files[hasRelaxedSimd() ? "faces_relaxed.wasm" : "faces.wasm"]);

export async function loadLocator(loading: Promise<Bindings>, files: Files): Promise<Wasm.Locator> {
  const urls = [files["blazeface-short.tflite"], files["face-mesh.tflite"]] as const;
  const [wasm, shortRange, mesh] = await Promise.all([loading, readAsset(urls[0]), readAsset(urls[1])]);
  return parseAsset(urls.join(" or "), () => new wasm.Locator(shortRange, mesh));
}

export async function loadDescriber(
  loading: Promise<Bindings>,
  files: Files,
  method: Wasm.RecognizerMethod,
  model: CapturedModel | undefined,
): Promise<Wasm.Describer> {
  if (method === "lbph") return (await loading).Describer.lbph();
  if (method === "neural") return loadNeural(loading, model);
  const parse = async (bytes: Uint8Array) => (await loading).Describer.fisherLbp(bytes);
  if (!model) return loadAsset(files["fisher-lbp.bin"], parse);
  return typeof model.source === "string" ? loadAsset(model.source, parse, MODEL_FIX) : parse(model.source);
}

async function loadNeural(loading: Promise<Bindings>, model: CapturedModel | undefined): Promise<Wasm.Describer> {
  if (!model) throw new OwnfaceError("bad-model", NO_MODEL);
  const { source, ...options } = model;
  const parse = async (bytes: Uint8Array) => {
    const { Describer } = await loading;
    Describer.checkFileLength(bytes.length);
    return Describer.neural(bytes, options as Wasm.NeuralOptions);
  };
  if (typeof source === "string") return loadCached(source, parse, NEURAL_FIX);
  return parseAsset(`the ${source.length} bytes of \`model.source\``, () => parse(source), NEURAL_FIX);
}
