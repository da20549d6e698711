// The engine's side of `evaluate`: feeds the images to Rust and steps through its trials.

import { naming } from "../error.js";
import type glue from "../generated/classic.js";
import type { Wasm } from "../generated/classic.js";
import type { OnProgress } from "../progress.js";
import type { DescriptorContender, Evaluation, MethodResult, Settings } from "./evaluation.js";
import { type Intake, type ReadPixels, takeIn } from "./intake.js";
import { maxSideFor } from "./samples.js";

type Classic = { method: Wasm.Method; options: Wasm.Options };
type Descriptors = { values: Float32Array; length: number } & Required<
  Pick<DescriptorContender, "msPerImage" | "options">
>;

export type JobMethod = { name: string } & (Classic | Descriptors);

export interface Job extends Omit<Intake, "maxSide"> {
  methods: JobMethod[];
  protocol: Wasm.Protocol;
}

/** On the caller's own thread, timers and an abort signal get their turn this often. */
const PAUSE_EVERY_MS = 100;

export async function runEvaluation(
  wasm: ReturnType<typeof glue>,
  job: Job,
  readPixels: ReadPixels,
  report: OnProgress,
): Promise<Omit<Evaluation, "about">> {
  const images = new wasm.Samples(job.samples.length);
  const { kept, unreadable, fitted, positionOf } = await takeIn(intakeFor(job), images, readPixels, report);
  const skipped = new Set(unreadable.map(({ sample }) => sample));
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
  const overview = evaluator.overview();
  const { test, pairs, ...given } = job.protocol;
  const protocol = { ...given, seed: overview.seed, splits: overview.protocol };

  const subjects = kept.map(({ subject }) => subject);
  const enqueue = (method: JobMethod): Settings["options"] => {
    if ("values" in method) {
      evaluator.addDescriptors(keptRows(method), kept.length, method.msPerImage);
      return method.options;
    }
    const { preset, lighting, classifier } = evaluator.addClassic(method.method, method.options, subjects);
    return { method: method.method, preset, lighting, classifier: Object(classifier).kind, ...method.options };
  };
  const queue = [];
  for (const method of job.methods) {
    queue.push({
      method: method.name,
      settings: { options: await naming(method.name, () => enqueue(method)), protocol },
    });
  }

  const methods = (await runTrials(evaluator, queue, report)).map((result) => ({
    ...result,
    mistakes: result.mistakes.map((mistake) => ({ ...mistake, sample: positionOf(mistake.sample) })),
    noFace: result.noFace.map(positionOf),
  }));
  const duplicates = overview.duplicates.map((group) => group.map(positionOf));
  return { ...overview, duplicates, unreadable, fitted, methods };
}

/** Only the classic methods look at the images' sizes and shapes. */
function intakeFor(job: Job): Intake {
  const limits = job.methods.flatMap((method) => ("method" in method ? [maxSideFor(method.options)] : []));
  const maxSide = limits.includes(undefined) ? undefined : maxSideFor({});
  return { ...job, maxSide, fitShapes: job.fitShapes && limits.length > 0 };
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

async function runTrials(
  evaluator: Wasm.Evaluator,
  queue: Pick<MethodResult, "method" | "settings">[],
  report: OnProgress,
) {
  const trials = evaluator.trials();
  const total = trials * queue.length;
  const results: MethodResult[] = [];
  let paused = performance.now();
  for (const { method, settings } of queue) {
    for (let trial = 0; trial < trials; trial++) {
      if (performance.now() - paused > PAUSE_EVERY_MS) {
        await new Promise((resume) => setTimeout(resume));
        paused = performance.now();
      }
      report({ stage: "trials", done: results.length * trials + trial, total });
      await naming(method, () => evaluator.step());
    }
    results.push({ method, settings, ...evaluator.finish() });
  }
  report({ stage: "trials", done: total, total });
  return results;
}
