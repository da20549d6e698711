// SFace's model file: the one that the local server offers, or one that the visitor picked.
import { createRecognizer } from "ownface";
import { hasCode } from "../ui/messages.js";
import { offers } from "../ui/offers.js";

const CACHE = "ownface-demo-model";
const KEY = "picked.onnx";

/** @type {Blob | undefined} */
let picked;

async function pickedModel() {
  // Cache Storage may be missing or refused, and then a picked file lasts only for the visit.
  const kept = () => globalThis.caches?.match(KEY, { cacheName: CACHE }).catch(() => undefined);
  picked ??= await (await kept())?.blob();
  return picked;
}

export const hasModel = async () => Boolean((await offers).model ?? (await pickedModel()));

/**
 * The options that open a recognizer for this method.
 * @param {import("./methods.js").Choice} method
 * @returns {Promise<import("ownface").RecognizerOptions>}
 */
export async function optionsFor(method) {
  if (method === "compact") return {};
  if (method !== "neural") return { method };
  const source = (await offers).model ?? (await (await pickedModel())?.arrayBuffer());
  if (!source) throw new Error("SFace needs its model. Choose Neural (SFace) under Method to pick the file.");
  return { model: { preset: "sface", source } };
}

/**
 * Checks that a file is SFace, and keeps it for later visits.
 * @param {File} file
 */
export async function pickModel(file) {
  const refusal = `${file.name} is not SFace, or is damaged. This page has thresholds for no other network.`;
  const faces = await createRecognizer({ model: { preset: "sface", source: await file.arrayBuffer() } }).catch(
    (cause) => {
      throw hasCode(cause, "bad-model") || hasCode(cause, "bad-option") ? new Error(refusal, { cause }) : cause;
    },
  );
  await faces.dispose();
  if (!faces.modelId.startsWith("sface")) throw new Error(refusal);
  picked = file;
  const keeping = globalThis.caches?.open(CACHE).then((cache) => cache.put(KEY, new Response(file)));
  await keeping?.catch(() => {});
}

export async function dropPickedModel() {
  picked = undefined;
  await globalThis.caches?.delete(CACHE);
}
