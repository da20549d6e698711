// Keeps one frame's buffer for the next frame, since touching new memory costs more than copying.

/** A 4K frame. Anything larger is a photo, and is not worth holding on to. */
const MAX_BYTES = 3840 * 2160 * 4;

let spare: Uint8Array<ArrayBuffer> | undefined;

/** Zeroed bytes of the caller's own. */
export function takeBytes(length: number): Uint8Array<ArrayBuffer> {
  if (spare?.length !== length) return new Uint8Array(length);
  const bytes = spare;
  spare = undefined;
  return bytes;
}

/** Gives up the `data` of `toPixels` once it has been copied. It must not be used again. */
export function recycle(data: Uint8Array): void {
  // Clearing it leaves no picture behind.
  if (data.length <= MAX_BYTES) spare = (data as Uint8Array<ArrayBuffer>).fill(0);
}
