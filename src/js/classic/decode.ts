import { capture, type ImageInput, type RawImage } from "../input/index.js";
import { expect, type RunOptions, splitOptions } from "../run-options.js";
import { callOnce } from "./connect.js";

/**
 * An image's upright pixels, with 1, 3 or 4 channels: the way to show a PGM file in a page. The
 * image is halved until its long side is at most `maxSide`, and `scale` says by how much.
 */
export async function decode(
  image: ImageInput,
  options: RunOptions & { maxSide?: number } = {},
): Promise<RawImage & { scale: number }> {
  const [run, { maxSide }] = splitOptions(options);
  const isSide = maxSide === undefined || (Number.isInteger(maxSide) && maxSide >= 1);
  expect(isSide, "`maxSide`", maxSide, "a whole number from 1 up");
  const args = capture(image).then((held) => [held, maxSide] as const);
  return callOnce(run, (channel) => channel.call("decode", args));
}
