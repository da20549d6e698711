// `ownface/opencv`: the model files of OpenCV's `face` module. Nothing else loads this code.
import { prefersWorker } from "#platform/threads";
import { locate } from "./assets.js";
import { Channel } from "./channel/channel.js";
import { movable } from "./channel/transfer.js";
import { load, type Model } from "./classic.js";
import { OwnfaceError } from "./error.js";
import type { Wasm } from "./generated/opencv.js";
import type { OpenCvEngine } from "./opencv/engine.js";
import { copyBytes, expect, type RunOptions, splitOptions } from "./run-options.js";

export { type ErrorCode, OwnfaceError } from "./error.js";
export type ReadOptions = Wasm.ReadOptions & RunOptions;
export type WriteOptions = Wasm.WriteOptions & RunOptions;

/** `threshold` is the distance from which OpenCV would answer -1, if one was set. `nearest` does not apply it. */
export type ImportedModel = Model & { readonly threshold: number | null };

const FILES = {
  "opencv.wasm": () => new URL("../assets/opencv.wasm", import.meta.url),
  "opencv-worker.js": () => new URL("../assets/opencv-worker.js", import.meta.url),
};

/** Opens what an OpenCV recognizer's `write` saved: YAML or XML, compressed or not. */
export async function fromOpenCV(
  file: Blob | Uint8Array | ArrayBuffer,
  options: ReadOptions = {},
): Promise<ImportedModel> {
  const [run, settings] = splitOptions(options);
  const held = file instanceof Blob ? file : copyBytes(file, "The file, unless it is a Blob,");
  if (!(held instanceof Blob)) movable(held.buffer);
  const { saved, threshold } = await convert(run, (channel, url) => channel.call("read", [url, held, settings]));
  return Object.assign(await load(saved, run), { threshold });
}

/** The bytes of a file for an OpenCV recognizer's `read`. The model must use nothing that OpenCV lacks. */
export async function toOpenCV(model: Pick<Model, "save">, options: WriteOptions = {}): Promise<Uint8Array> {
  const [run, settings] = splitOptions(options);
  expect(typeof model?.save === "function", "The model", model, "what `train` or `load` returned");
  const saved = await model.save();
  return convert(run, (channel, url) => channel.call("write", [url, saved, settings]));
}

async function convert<T>(
  { assets, worker, signal }: RunOptions,
  call: (channel: Channel<OpenCvEngine>, url: string) => Promise<T>,
): Promise<T> {
  const urls = locate(FILES, assets);
  const load = async () => (await import("./opencv/engine.js")).OpenCvEngine;
  const channel = new Channel(
    { workerUrl: urls["opencv-worker.js"], load },
    worker ?? prefersWorker(urls["opencv-worker.js"]),
  );
  try {
    return await channel.until(signal, () => call(channel, urls["opencv.wasm"]));
  } finally {
    channel.close(new OwnfaceError("disposed", "The conversion has ended."));
  }
}
