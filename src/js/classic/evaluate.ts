import { movable } from "../channel/transfer.js";
import { naming } from "../error.js";
import { capture } from "../input/index.js";
import { expect, splitOptions } from "../run-options.js";
import { callOnce } from "./connect.js";
import type { Contender, DescriptorContender, EvaluateOptions, Evaluation, EvaluationSample } from "./evaluation.js";
import { listSamples } from "./samples.js";
import type { Job, JobMethod } from "./trials.js";

const USUAL_METHODS = ["eigenfaces", "fisherfaces", "lbph"] as const;

/** Compares methods on labelled crops. Every method faces the same splits, and none is fitted on a test image. */
export async function evaluate(
  samples: Iterable<EvaluationSample>,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const [run, { methods = USUAL_METHODS, skipUnreadable = false, ...protocol }] = splitOptions(options);
  expect(Array.isArray(methods) && methods.length > 0, "`methods`", methods, "an array of one or more methods");
  const all = listSamples(samples);
  const held = methods.map((method) => holdMethod(method, all.length));
  const needsImages = held.some((method) => "options" in method) || all.every(({ image }) => image !== undefined);

  const holdSample = async ({ label, image }: EvaluationSample, index: number) => {
    const subject = typeof image === "string" ? image : `Sample ${index} (${JSON.stringify(label)})`;
    const captured = needsImages ? await naming(subject, () => capture(image as NonNullable<typeof image>)) : undefined;
    return { label: label.normalize(), subject, image: captured };
  };
  const args = Promise.all(all.map(holdSample)).then((samples): [Job] => [
    { samples, methods: held, protocol, skipUnreadable },
  ]);

  // With a signal it gets an engine of its own, so it holds up no model and its memory is given back.
  const signal = run.signal ?? new AbortController().signal;
  return callOnce({ ...run, signal }, (channel) => channel.call("evaluate", args, run.onProgress), true);
}

function holdMethod(contender: Contender, samples: number): JobMethod {
  if (typeof contender === "string") return { name: contender, method: contender, options: {} };
  expect(contender instanceof Object, "A method", contender, 'a name such as "lbph", or { method, ...options }');
  if ("descriptors" in contender) return holdDescriptors(contender, samples);
  const { method, name = method, ...options } = contender;
  return { name: String(name), method, options };
}

function holdDescriptors({ name, descriptors, msPerImage = 0 }: DescriptorContender, samples: number): JobMethod {
  expect(typeof name === "string", "The descriptors' `name`", name, "a string");
  expect(Number.isFinite(msPerImage) && msPerImage >= 0, "`msPerImage`", msPerImage, "a number from 0 up");
  const count = Array.isArray(descriptors) ? descriptors.length : descriptors;
  expect(count === samples, "The number of `descriptors`", count, `one for each of the ${samples} samples`);
  const length = descriptors.find(Boolean)?.length || 1;
  const values = new Float32Array(samples * length);
  for (const [index, descriptor] of descriptors.entries()) {
    if (descriptor == null) continue;
    expect(
      descriptor.length === length,
      `Descriptor ${index}'s length`,
      descriptor.length,
      `${length}, like the first`,
    );
    const isNumbers = Array.prototype.every.call(descriptor, Number.isFinite);
    expect(isNumbers, `Descriptor ${index}`, descriptor, "finite numbers");
    values.set(descriptor, index * length);
  }
  movable(values.buffer);
  return { name, values, length, msPerImage };
}
