// The engine's side of a labelled set: reads its images into Rust, and notes those that cannot be used as they are.

import { naming, toOwnfaceError } from "../error.js";
import type { Wasm } from "../generated/classic.js";
import type { Captured, Pixels } from "../input/index.js";
import type { OnProgress } from "../progress.js";
import type { Findings } from "./evaluation.js";
import type { NamedSample } from "./samples.js";

export interface Intake {
  samples: NamedSample[];
  maxSide: number | undefined;
  skipUnreadable: boolean;
  fitShapes: boolean;
}

export type ReadPixels = (image: Captured, maxSide: number | undefined) => Promise<Pixels>;

/** Fills `images`. `positionOf` gives the place in `intake.samples` of each of them. */
export async function takeIn(intake: Intake, images: Wasm.Samples, readPixels: ReadPixels, report: OnProgress) {
  const unread = await readImages(intake, images, readPixels, report);
  const without = (gone: Findings["unreadable"]) => {
    const skipped = new Set(gone.map(({ sample }) => sample));
    return intake.samples.flatMap((sample, position) => (skipped.has(position) ? [] : { ...sample, position }));
  };
  const read = without(unread);
  const fitting = intake.fitShapes ? images.fitShapes() : null;
  const misfits = (fitting?.misfits ?? []).flatMap(({ sample, message }) => {
    const misfit = read[sample];
    return misfit ? { sample: misfit.position, message: `${misfit.subject}: ${message}` } : [];
  });
  const unreadable = [...unread, ...misfits].sort((a, b) => a.sample - b.sample);
  const kept = without(unreadable);
  return {
    kept,
    unreadable,
    fitted: (fitting?.fitted ?? []).map((sample) => read[sample]?.position ?? sample),
    size: fitting?.size ?? null,
    positionOf: (sample: number) => kept[sample]?.position ?? sample,
  };
}

async function readImages(intake: Intake, images: Wasm.Samples, readPixels: ReadPixels, report: OnProgress) {
  const { samples, maxSide, skipUnreadable } = intake;
  const unreadable: Findings["unreadable"] = [];
  for (const [sample, { label, subject, image }] of samples.entries()) {
    if (!image) continue;
    if (sample % 16 === 0) report({ stage: "images", done: sample, total: samples.length });
    let pixels: Pixels;
    try {
      // An error from a path names it already.
      pixels = await (image.kind === "path"
        ? readPixels(image, maxSide)
        : naming(subject, () => readPixels(image, maxSide)));
    } catch (error) {
      const { code, message } = toOwnfaceError(error);
      if (!skipUnreadable || (code !== "bad-image" && code !== "too-large")) throw error;
      unreadable.push({ sample, message });
      continue;
    }
    await naming(subject, () => images.push(label, pixels.data, pixels.width, pixels.height));
  }
  return unreadable;
}
