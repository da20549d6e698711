// Image files as raw pixels, so that decoding stays out of what is timed.
import { readFileSync } from "node:fs";
import { at } from "../../scripts/lib/shell.mjs";
import glue from "../../src/js/generated/codecs.js";

const codecs = glue();
codecs.initSync({ module: readFileSync(at("dist/assets/codecs.wasm")) });

/** `{ data, width, height }`. */
export function readPixels(path) {
  const { data, width, height } = codecs.decode(readFileSync(path), 2 ** 30);
  return { data, width, height };
}

/** The samples, with pixels in place of paths. */
export const decoded = (samples) => samples.map(({ label, image }) => ({ label, image: readPixels(image) }));
