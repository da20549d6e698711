import { locate } from "../assets.js";

const FILES = {
  "faces.wasm": () => new URL("../assets/faces.wasm", import.meta.url),
  "faces_relaxed.wasm": () => new URL("../assets/faces_relaxed.wasm", import.meta.url),
  "faces-worker.js": () => new URL("../assets/faces-worker.js", import.meta.url),
  "blazeface-short.tflite": () => new URL("../assets/blazeface-short.tflite", import.meta.url),
  "blazeface-full.tflite": () => new URL("../assets/blazeface-full.tflite", import.meta.url),
  "face-mesh.tflite": () => new URL("../assets/face-mesh.tflite", import.meta.url),
  "fisher-lbp.bin": () => new URL("../assets/fisher-lbp.bin", import.meta.url),
};

/** The URL of each file that a recognizer may need. */
export type Files = Record<keyof typeof FILES, string>;

export const locateFiles = (assets: string | URL | undefined): Files => locate(FILES, assets);
