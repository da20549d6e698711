import { createHash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Argument, type Command, InvalidArgumentError } from "commander";
import { describeError } from "../error.js";
import type { OnProgress } from "../progress.js";
import { onFile, readBytes, writeAtomically } from "./files.js";
import { MODELS_FOLDER } from "./recognizer.js";
import { print, warn, withProgress } from "./terminal.js";

const MODELS = {
  sface: {
    repository: "opencv/face_recognition_sface",
    revision: "3d7082438a6e4551e840c9b2bb60b71e8da4b524",
    file: "face_recognition_sface_2021dec_int8bq.onnx",
    length: 10_667_852,
    sha256: "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    credit: "SFace is published by OpenCV under Apache-2.0. Its training set is undisclosed.",
    option: "model",
  },
  yunet: {
    repository: "opencv/face_detection_yunet",
    revision: "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
    file: "face_detection_yunet_2023mar.onnx",
    length: 232_589,
    sha256: "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    credit: "YuNet is by Shiqi Yu and others, and is published by OpenCV under the MIT licence.",
    option: "detector",
  },
};

type Name = keyof typeof MODELS;
type Model = (typeof MODELS)[Name];

export function addModel(program: Command): void {
  program
    .command("model")
    .description("download a neural model from its makers, check it, and print its path")
    .addArgument(new Argument("<name>", "the model").choices(Object.keys(MODELS)))
    .argument("[folder]", "where to put it", MODELS_FOLDER)
    .option("--mirror <url>", "another folder on the web that holds the file, or the file's own URL", webAddress)
    .action(async (name: Name, folder: string, { mirror }: { mirror?: URL }) => {
      const model = MODELS[name];
      const path = join(folder, `${name}.onnx`);
      if (existsSync(path) && sha256(await readBytes(path)) === model.sha256) {
        warn("The file is already there, and its hash is right.");
      } else {
        await onFile("create", folder, () => mkdirSync(folder, { recursive: true }));
        await writeAtomically(path, await withProgress((onProgress) => obtain(model, mirror, onProgress)));
      }
      warn(model.credit);
      warn(
        `Use it with createRecognizer({ ${model.option}: { preset: "${name}", source: ${JSON.stringify(path)} } }).`,
      );
      print(path);
    });
}

function webAddress(text: string): URL {
  if (!/^https?:/i.test(text) || !URL.canParse(text)) throw new InvalidArgumentError("Use an http or https URL.");
  return new URL(text);
}

function urlOf({ file }: Model, place: URL): URL {
  const url = new URL(place);
  if (!url.pathname.endsWith(".onnx")) url.pathname = url.pathname.replace(/\/?$/, `/${file}`);
  return url;
}

const sha256 = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

/** A fixed revision outlasts later uploads. The newest is tried after it, since the hash decides. */
function obtain(model: Model, mirror: URL | undefined, onProgress: OnProgress): Promise<Uint8Array> {
  const from = (place: URL) => download(model, urlOf(model, place), onProgress);
  const at = (revision: string) => from(new URL(`https://huggingface.co/${model.repository}/resolve/${revision}/`));
  return mirror ? from(mirror) : at(model.revision).catch((error) => at("main").catch(() => Promise.reject(error)));
}

async function download(model: Model, url: URL, onProgress: OnProgress): Promise<Uint8Array> {
  // Node's own fetch ignores HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
  const { EnvHttpProxyAgent, fetch } = await import("undici");
  const dispatcher = new EnvHttpProxyAgent();
  try {
    const response = await fetch(url, { dispatcher });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`status ${response.status}`);
    }
    const bytes = new Uint8Array(model.length);
    let received = 0;
    for await (const chunk of response.body) {
      if (received + chunk.length > model.length) throw new Error(`it has more than ${model.length} bytes`);
      bytes.set(chunk, received);
      received += chunk.length;
      onProgress({ stage: "kB", done: Math.round(received / 1000), total: Math.round(model.length / 1000) });
    }
    if (received < model.length) throw new Error(`it has ${received} of ${model.length} bytes`);
    if (sha256(bytes) !== model.sha256) throw new Error(`its sha256 is ${sha256(bytes)}, not ${model.sha256}`);
    return bytes;
  } catch (cause) {
    // fetch says only "fetch failed", and keeps the reason in `cause`.
    const reason = describeError(Object(cause).cause ?? cause) || describeError(cause);
    throw new Error(
      `Cannot download ${url.origin}${url.pathname} (${reason}). Nothing was written. ` +
        "Try again, name another source with --mirror, or save the file from a browser.",
      { cause },
    );
  } finally {
    await dispatcher.destroy();
  }
}
