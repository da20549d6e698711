// The engine's side of `evaluate`: feeds the images to Rust and steps through its trials.

import { naming, toOwnfaceError } from "../error.js";
import type glue from "../generated/classic.js";
import type { Wasm } from "../generated/classic.js";
import type { Captured, Pixels } from "../input/index.js";
import type { OnProgress } from "../progress.js";
import type { Evaluation, MethodResult } from "./evaluation.js";
import { maxSideFor } from "./samples.js";

type Descriptors = { values: Float32Array; length: number; msPerImage: number };

export type JobMethod = { name: string } & ({ method: Wasm.Method; options: Wasm.Options } | Descriptors);

export interface Job {
  /** `subject` is what an error calls the sample. */
  samples: { label: string; subject: string; image: Captured | undefined }[];
  methods: JobMethod[];
  protocol: Wasm.Protocol;
  skipUnreadable: boolean;
}

type ReadPixels = (image: Captured, maxSide: number | undefined) => Promise<Pixels>;

/** On the caller's own thread, timers and an abort signal get their turn this often. */
const PAUSE_EVERY_MS = 100;

export async function runEvaluation(
  wasm: ReturnType<typeof glue>,
  job: Job,
  readPixels: ReadPixels,
  report: OnProgress,
): Promise<Evaluation> {
  const images = new wasm.Samples(job.samples.length);
  const unreadable = await readImages(job, images, readPixels, report);
  const skipped = new Set(unreadable.map(({ sample }) => sample));
  const kept = job.samples.flatMap((sample, position) => (skipped.has(position) ? [] : { ...sample, position }));
  const keptRows = ({ values, length }: Descriptors) =>
    skipped.size ? values.filter((_, index) => !skipped.has(Math.floor(index / length))) : values;

  const [first] = job.methods;
  const plan = () =>
    new wasm.Evaluator(
      kept.map(({ label }) => label),
      images,
      first && "values" in first ? keptRows(first) : new Float32Array(),
      withoutSamples(job.protocol, skipped),
    );
  // What is left may be too little, and then the images that were skipped are the cause.
  const without = `Without ${skipped.size} unreadable (the first is ${unreadable[0]?.message})`;
  const evaluator = skipped.size ? await naming(without, plan) : plan();
  const subjects = kept.map(({ subject }) => subject);
  for (const method of job.methods) {
    await naming(method.name, () =>
      "values" in method
        ? evaluator.addDescriptors(keptRows(method), kept.length, method.msPerImage)
        : evaluator.addClassic(method.method, method.options, subjects),
    );
  }

  const positionOf = (sample: number) => kept[sample]?.position ?? sample;
  const methods = (await runTrials(evaluator, job.methods, report)).map((result) => ({
    ...result,
    mistakes: result.mistakes.map((mistake) => ({ ...mistake, sample: positionOf(mistake.sample) })),
  }));
  const overview = evaluator.overview();
  return { ...overview, duplicates: overview.duplicates.map((group) => group.map(positionOf)), unreadable, methods };
}

async function readImages(job: Job, images: Wasm.Samples, readPixels: ReadPixels, report: OnProgress) {
  const limits = job.methods.flatMap((method) => ("options" in method ? [maxSideFor(method.options)] : []));
  const maxSide = limits.includes(undefined) ? undefined : maxSideFor({});
  const unreadable: Evaluation["unreadable"] = [];
  for (const [sample, { label, subject, image }] of job.samples.entries()) {
    if (!image) continue;
    if (sample % 16 === 0) report({ stage: "images", done: sample, total: job.samples.length });
    let pixels: Pixels;
    try {
      // An error from a path names it already.
      pixels = await (image.kind === "path"
        ? readPixels(image, maxSide)
        : naming(subject, () => readPixels(image, maxSide)));
    } catch (error) {
      const { code, message } = toOwnfaceError(error);
      if (!job.skipUnreadable || (code !== "bad-image" && code !== "too-large")) throw error;
      unreadable.push({ sample, message });
      continue;
    }
    await naming(subject, () => images.push(label, pixels.data, pixels.width, pixels.height));
  }
  return unreadable;
}

/** The protocol with positions as they are once the `skipped` samples, given in order, are gone. */
function withoutSamples(protocol: Wasm.Protocol, skipped: Set<number>): Wasm.Protocol {
  if (skipped.size === 0) return protocol;
  const gone = [...skipped];
  const moved = (position: number) => position - (gone.findLastIndex((other) => other < position) + 1);
  const isKept = (position: number) => !skipped.has(position);
  return {
    ...protocol,
    test: protocol.test?.filter(isKept).map(moved),
    pairs: protocol.pairs?.filter((pair) => pair.every(isKept)).map(([a, b]) => [moved(a), moved(b)]),
  };
}

async function runTrials(evaluator: Wasm.Evaluator, methods: JobMethod[], report: OnProgress) {
  const trials = evaluator.trials();
  const total = trials * methods.length;
  const results: MethodResult[] = [];
  let paused = performance.now();
  for (const { name } of methods) {
    for (let trial = 0; trial < trials; trial++) {
      if (performance.now() - paused > PAUSE_EVERY_MS) {
        await new Promise((resume) => setTimeout(resume));
        paused = performance.now();
      }
      report({ stage: "trials", done: results.length * trials + trial, total });
      await naming(name, () => evaluator.step());
    }
    results.push({ method: name, ...evaluator.finish() });
  }
  report({ stage: "trials", done: total, total });
  return results;
}
