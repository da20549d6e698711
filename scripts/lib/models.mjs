// Copies the pretrained files into dist/assets. Google's come from its own npm packages.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { constants, deflateSync } from "node:zlib";
import { at } from "./shell.mjs";

export const MEDIAPIPE = [
  {
    name: "blazeface-short.tflite",
    source: "face_detection/face_detection_short_range.tflite",
    sha256: "3bc182eb9f33925d9e58b5c8d59308a760f4adea8f282370e428c51212c26633",
  },
  {
    name: "blazeface-full.tflite",
    source: "face_detection/face_detection_full_range.tflite",
    sha256: "99bf9494d84f50acc6617d89873f71bf6635a841ea699c17cb3377f9507cfec3",
  },
  {
    name: "face-mesh.tflite",
    source: "face_mesh/face_mesh_solution_packed_assets.data",
    range: [2_495_952, 3_737_848],
    sha256: "c603fa6149219a3e9487dc9abd7a0c24474c77263273d24868378cdf40aa26d1",
  },
];

/** Returns the names of the files. */
export function copyModels() {
  for (const { name, source, range = [], sha256 } of MEDIAPIPE) {
    const bytes = readFileSync(at("node_modules/@mediapipe", source)).subarray(...range);
    const actual = createHash("sha256").update(bytes).digest("hex");
    if (actual !== sha256) throw new Error(`${source} has sha256 ${actual}, not ${sha256}. Run npm ci.`);
    writeFileSync(at("dist/assets", name), bytes);
  }
  const own = readdirSync(at("weights")).map((file) => {
    const [bytes, name] = [readFileSync(at("weights", file)), file.replace(/\.onnx$/, ".bin")];
    // Few hosts compress a model. Matches are rare in weights, and without them it inflates faster.
    writeFileSync(at("dist/assets", name), name === file ? bytes : deflateSync(bytes, { strategy: constants.Z_RLE }));
    return name;
  });
  return [...MEDIAPIPE.map(({ name }) => name), ...own];
}
