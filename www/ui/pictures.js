// Pixels on canvases.
import { decode } from "ownface/classic";
import { el } from "./dom.js";

/**
 * A canvas that shows pixels of 1, 3 or 4 channels.
 * @param {import("ownface").RawImage} image
 */
export function canvasOf({ data, width, height }) {
  const channels = data.length / (width * height);
  const step = channels === 1 ? 0 : 1;
  const pixels = new ImageData(width, height);
  for (let from = 0, to = 0; from < data.length; from += channels, to += 4) {
    pixels.data[to] = data[from] ?? 0;
    pixels.data[to + 1] = data[from + step] ?? 0;
    pixels.data[to + 2] = data[from + 2 * step] ?? 0;
    pixels.data[to + 3] = 255;
  }
  const canvas = el("canvas", { width, height });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas;
}

/**
 * A small picture of any image that ownface reads. That includes PGM, which browsers cannot show.
 * @param {import("ownface").ImageInput} image
 */
export const thumbnail = async (image) => canvasOf(await decode(image, { maxSide: 256 }));

/**
 * @param {import("ownface").RawImage} image
 * @returns {Promise<Blob>}
 */
export const jpegOf = (image) =>
  new Promise((resolve) => canvasOf(image).toBlob((blob) => resolve(blob ?? new Blob()), "image/jpeg", 0.85));

/**
 * Shows a file in an `<img>`. ownface reads PGM and TIFF, which browsers do not. For a file that neither reads, it says
 * what is wrong.
 * @param {HTMLImageElement} image
 * @param {File} file
 */
export async function showFile(image, file) {
  /** @param {Blob} blob */
  const load = (blob) => {
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(blob);
    return image.src;
  };
  const own = load(file);
  await image.decode().catch(async () => {
    const copy = image.src === own && (await jpegOf(await decode(file)));
    // Another file may have been asked for meanwhile.
    if (copy && image.src === own && load(copy)) await image.decode();
  });
}
