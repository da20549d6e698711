import { movable } from "../channel/transfer.js";
import { OwnfaceError } from "../error.js";
import glue, { type Wasm } from "../generated/opencv.js";
import { instantiate } from "../wasm.js";

/** Converts one file. Its instance is then dropped, since a file's worth of memory would stay with it. */
export class OpenCvEngine {
  close(): void {}

  async read(url: string, file: Blob | Uint8Array<ArrayBuffer>, options: Wasm.ReadOptions) {
    const wasm = await instantiate(glue, url);
    wasm.checkLength(file instanceof Blob ? file.size : file.length);
    const bytes = file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : file;
    const imported = new wasm.Imported(await uncompressed(bytes, wasm.checkLength), options);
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
async function uncompressed(bytes: Uint8Array<ArrayBuffer>, checkLength: (bytes: number) => void): Promise<Uint8Array> {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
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
