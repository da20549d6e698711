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
  // The length is counted before any memory is taken for it, since a small file can unzip to gigabytes.
  const whole = new Uint8Array(await unzip(bytes, (part, start) => checkLength(start + part.length)));
  await unzip(bytes, (part, start) => whole.set(part, start));
  return whole;
}

/** Hands on each part with its place, and gives the length of all. */
async function unzip(bytes: Uint8Array<ArrayBuffer>, take: (part: Uint8Array, start: number) => void): Promise<number> {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const damaged = (cause: unknown) => {
    throw new OwnfaceError("bad-model", "The compressed model is cut short or damaged. Save it again.", { cause });
  };
  try {
    for (let length = 0; ; ) {
      const { value } = await reader.read().catch(damaged);
      if (!value) return length;
      take(value, length);
      length += value.length;
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}
