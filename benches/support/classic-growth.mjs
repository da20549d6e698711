// `classic-growth.mjs <method> <count>`: one cold training in a process of its own, since wasm memory never shrinks.
import { train } from "../../dist/node/classic.js";
import { dataSet } from "../../tests/support/data.mjs";
import { watchWasmMemory } from "../../tests/support/memory.mjs";
import { readPixels } from "./images.mjs";

const [method, count] = process.argv.slice(2);
const [width, height] = [92, 112];

const samples = [...dataSet("lfw/train"), ...dataSet("lfw/test")].slice(0, Number(count)).map(({ label, image }) => {
  const { data, width: side } = readPixels(image);
  const channels = data.length / side ** 2;
  const at = (i) => (Math.floor(i / width) + (side - height) / 2) * side + (i % width) + (side - width) / 2;
  return {
    label,
    image: { data: new Uint8Array(width * height).map((_, i) => data[at(i) * channels]), width, height },
  };
});

const wasmMemory = watchWasmMemory();
const start = performance.now();
await train(method, samples);
console.log(
  JSON.stringify({ time: performance.now() - start, memory: wasmMemory(), data: samples.length * width * height }),
);
