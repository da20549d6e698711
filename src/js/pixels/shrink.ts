import type { InputBindings, Pixels, Reading } from "./types.js";

/** Keeps wasm memory small, and a canvas under the 16 megapixels that iOS allows. */
const BAND_PIXELS = 2 ** 21;

/** Halves an image until it is within `maxSide`, reading only a few of its rows at a time. */
export function shrinkInBands(
  wasm: InputBindings,
  width: number,
  height: number,
  maxSide: number,
  readRows: (top: number, rows: number) => Uint8Array,
): Pixels {
  const scale = wasm.shrinkFactor(width, height, maxSide);
  const size = { width: Math.floor(width / scale), height: Math.floor(height / scale), scale };
  const step = Math.ceil(BAND_PIXELS / (width * scale));
  let data: Uint8Array | undefined;
  for (let row = 0; row < size.height; row += step) {
    const count = Math.min(step, size.height - row);
    const read = readRows(row * scale, count * scale);
    const band = scale === 1 ? read : wasm.shrinkRows(read, width, count * scale, scale);
    if (count === size.height) return { data: band, ...size };
    const stride = band.length / count;
    data ??= new Uint8Array(stride * size.height);
    data.set(band, row * stride);
  }
  return { data: data as Uint8Array, ...size };
}

/** Checks raw pixels, and halves them until they are within `maxSide`. */
export function shrinkRaw({ data, width, height }: Omit<Pixels, "scale">, { wasm, maxSide }: Reading): Pixels {
  const stride = width * wasm.channelsOf(data.length, width, height);
  if (Math.max(width, height) <= maxSide) return { data, width, height, scale: 1 };
  return shrinkInBands(wasm, width, height, maxSide, (top, rows) => data.subarray(top * stride, (top + rows) * stride));
}
