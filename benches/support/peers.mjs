// Installs the libraries that ownface is measured beside, into .cache, on first use.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pythonWith } from "../../scripts/lib/python.mjs";
import { at, output, run } from "../../scripts/lib/shell.mjs";

const PYTHON_PEERS = ["opencv-contrib-python-headless", "scikit-learn"];
const ONE_THREAD = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", OPENCV_FOR_THREADS_NUM: "1" };
const toStandardError = { stdio: ["ignore", 2, 2] };

/** The folder of an npm package at an exact version. */
export function npmPeer(name, version) {
  const prefix = at(".cache/peers", `${name.replace("/", "+")}@${version}`);
  const folder = at(prefix, "node_modules", name);
  if (!existsSync(folder)) {
    mkdirSync(prefix, { recursive: true });
    run("npm", ["install", "--prefix", prefix, "--ignore-scripts", `${name}@${version}`], toStandardError);
  }
  return folder;
}

export const onnxruntimeWeb = () => npmPeer("onnxruntime-web", "1.31.1");

/** An ONNX file's bytes. SFace lists its weights as inputs too, and the peers would ask for them. */
export function withOneInput(path) {
  const schema = at(onnxruntimeWeb(), "lib/onnxjs/ort-schema/protobuf/onnx.js");
  const { ModelProto } = createRequire(import.meta.url)(schema).onnx;
  const model = ModelProto.decode(readFileSync(path));
  model.graph.input.length = 1;
  return ModelProto.encode(model).finish();
}

/** Runs a Python script on one thread with OpenCV and scikit-learn. JSON goes in and comes out. */
export function pythonPeer(script, input) {
  const python = pythonWith("peers/python", PYTHON_PEERS);
  // These two variables would hold OpenBLAS to an older, slower kernel.
  const { OPENBLAS_CORETYPE: _core, OPENBLAS_L2_SIZE: _cache, ...env } = { ...process.env, ...ONE_THREAD };
  return JSON.parse(output(python, [at("benches/peers", script)], { env, input: JSON.stringify(input) }));
}
