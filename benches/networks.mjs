// Each network on one thread in Chromium, beside the fastest runtimes that can run it.
// OWNFACE_FACENET names an ONNX export of FaceNet, to add it.
import { readFileSync } from "node:fs";
import { bindgenTool, cargoBuild, WASM_TARGET } from "../scripts/lib/setup.mjs";
import { at, run } from "../scripts/lib/shell.mjs";
import { ONE_UNIT } from "../scripts/lib/wasm.mjs";
import { dataSet, SFACE, shared } from "../tests/support/data.mjs";
import { openPage } from "../tests/support/page.mjs";
import { median, ms, table } from "./support/measure.mjs";
import { npmPeer, onnxruntimeWeb, withOneInput } from "./support/peers.mjs";

const onnxruntime = onnxruntimeWeb();
const litert = npmPeer("@litertjs/core", "2.5.3");
const [binary] = cargoBuild([
  "--release",
  "--target",
  WASM_TARGET,
  "--features",
  "wasm",
  "--example",
  "executor",
  ...ONE_UNIT,
]);
run(bindgenTool("bindgen"), [binary, at(".cache/bindgen/executor")]);

const ownface = (name, precision, relaxed) => ({ name: `ownface, ${name}`, runtime: "ownface", precision, relaxed });
const [f32, int16] = [ownface("f32", "f32"), ownface("int16", "int16")];
const int8 = [ownface("int8, SIMD128", "int8"), ownface("int8, relaxed SIMD", "int8", true)];
const ort = { name: "onnxruntime-web", runtime: "onnxruntime" };
const liteRts = [
  { name: "LiteRT.js, SIMD128", runtime: "litert", build: "litert_wasm_compat_internal" },
  { name: "LiteRT.js, relaxed SIMD", runtime: "litert", build: "litert_wasm_internal" },
];

const bundled = (name, file, side, mean, std) => [
  { name, url: `/ownface/assets/${file}.tflite`, side, mean, std },
  [...liteRts, f32, int16],
];
const routes = {};
const send = (bytes) => (_request, response) => response.end(bytes);

function onnx(name, path, settings, entrants) {
  const [url, peerUrl] = ["own", "peer"].map((copy) => `/${copy}/${encodeURIComponent(name)}.onnx`);
  Object.assign(routes, { [url]: send(readFileSync(path)), [peerUrl]: send(withOneInput(path)) });
  return [{ name, url, peerUrl, side: 112, mean: 0, std: 1, ...settings }, [ort, f32, ...entrants]];
}

const facenet = { side: 160, mean: 127.5, std: 128, channelsLast: true };
const races = [
  bundled("BlazeFace, short range", "blazeface-short", 128, 127.5, 127.5),
  bundled("BlazeFace, full range", "blazeface-full", 192, 127.5, 127.5),
  bundled("Face Mesh", "face-mesh", 192, 0, 255),
  onnx("YuNet, at 640x640", shared("models/face_detection_yunet_2023mar.onnx"), { side: 640, givesMaps: true }, [
    int16,
  ]),
  onnx("Compact", at("weights/compact.onnx"), { side: 96, mean: 127.5, std: 127.5 }, int8),
  onnx("MobileFace V2", shared("models/mobileface_v2.onnx"), {}, [int16]),
  onnx("SFace", SFACE.source, { seconds: 12 }, [int16, ...int8]),
  ...(process.env.OWNFACE_FACENET
    ? [onnx("FaceNet", process.env.OWNFACE_FACENET, { ...facenet, seconds: 16 }, int8)]
    : []),
];

// An isolated page has a fine clock.
const isolated = (_request, response) =>
  response
    .writeHead(200, {
      "content-type": "text/html",
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "require-corp",
    })
    .end('<script type="importmap">{ "imports": { "@litertjs/wasm-utils": "/litert-utils/index.js" } }</script>');

const { page, browser, close } = await openPage({
  routes: {
    ...routes,
    "/": isolated,
    "/face": send(readFileSync(dataSet("lfw/test")[0].image)),
    "/bench/": at("benches/networks"),
    "/executor/": at(".cache/bindgen/executor"),
    "/onnxruntime/": at(onnxruntime, "dist"),
    "/litert/": litert,
    "/litert-utils/": at(litert, "../wasm-utils/dist"),
  },
});
try {
  const rows = [];
  for (const [model, entrants] of races) {
    const race = async (args) => (await import("/bench/page.mjs")).race(...args);
    const results = await page.evaluate(race, [model, entrants]);
    const times = results.map(({ times }) => median(times));
    const fastestPeer = Math.min(...times.filter((_, at) => entrants[at].runtime !== "ownface"));
    for (const [at, { name }] of entrants.entries()) {
      const speed = `${(fastestPeer / times[at]).toFixed(2)}x`;
      rows.push([at ? "" : model.name, name, ms(times[at]), speed, results[at].cosine.toFixed(6)]);
    }
  }
  const header = ["Network", "Runtime", "Median time", "Speed beside the fastest peer", "Cosine to the first row"];
  table(`One run of each network, Chromium ${browser.version()}, one thread`, header, rows);
} finally {
  await close();
}
