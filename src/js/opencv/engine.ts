import { movable } from "../channel/transfer.js";
import { OwnfaceError } from "../error.js";
import glue, { type Wasm } from "../generated/opencv.js";
import { instantiate } from "../wasm.js";

/** Converts one file. Its instance is then dropped, since a file's worth of memory would stay with it. */
export class OpenCvEngine {
  close(): void {}

  async read(url: string, file: Blob, options: Wasm.ReadOptions) {
    const wasm = await instantiate(glue, url);
    wasm.checkLength(file.size);
    const imported = new wasm.Imported(await contentOf(file, wasm.checkLength), options);
    return { saved: moved(imported.model()), threshold: imported.threshold() ?? null };
  }

  async write(url: string, saved: Uint8Array, options: Wasm.WriteOptions): Promise<Uint8Array> {
    return moved((await instantiate(glue, url)).write(saved, options));
  }
}

function moved(bytes: Uint8Array): Uint8Array {
  movable(bytes.buffer as ArrayBuffer);
  return bytes;
}

/** OpenCV compresses a model whose name ends in `.gz`. */
async function contentOf(file: Blob, checkLength: (bytes: number) => void): Promise<Uint8Array> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first !== 0x1f || second !== 0x8b) return new Uint8Array(await file.arrayBuffer());
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const damaged = (cause: unknown) => {
    throw new OwnfaceError("bad-model", "The compressed model is cut short or damaged. Save it again.", { cause });
  };
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let length = 0; ; ) {
    const { value } = await reader.read().catch(damaged);
    if (!value) return new Uint8Array(await new Blob(parts).arrayBuffer());
    length += value.length;
    checkLength(length);
    parts.push(value);
  }
}
