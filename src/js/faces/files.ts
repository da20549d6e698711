import { locate } from "../assets.js";

/** Bundlers find the package's files by these expressions. Rust says which of them a model needs. */
const FILES = {
  "faces.wasm": () => new URL("../assets/faces.wasm", import.meta.url),
  "faces_relaxed.wasm": () => new URL("../assets/faces_relaxed.wasm", import.meta.url),
  "faces-worker.js": () => new URL("../assets/faces-worker.js", import.meta.url),
  "codecs.wasm": () => new URL("../assets/codecs.wasm", import.meta.url),
  "blazeface-short.tflite": () => new URL("../assets/blazeface-short.tflite", import.meta.url),
  "blazeface-full.tflite": () => new URL("../assets/blazeface-full.tflite", import.meta.url),
  "face-mesh.tflite": () => new URL("../assets/face-mesh.tflite", import.meta.url),
  "compact.bin": () => new URL("../assets/compact.bin", import.meta.url),
  "compact.curve": () => new URL("../assets/compact.curve", import.meta.url),
  "sface.curve": () => new URL("../assets/sface.curve", import.meta.url),
  "facenet.curve": () => new URL("../assets/facenet.curve", import.meta.url),
  "fisher-lbp.bin": () => new URL("../assets/fisher-lbp.bin", import.meta.url),
  "fisher-lbp.curve": () => new URL("../assets/fisher-lbp.curve", import.meta.url),
  "lbph.curve": () => new URL("../assets/lbph.curve", import.meta.url),
};

/** The URL of each file that a recognizer may need. */
export type Files = Record<keyof typeof FILES, string>;

export const locateFiles = (assets: string | URL | undefined): Files => locate(FILES, assets);
