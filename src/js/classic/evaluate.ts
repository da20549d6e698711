import { movable } from "../channel/transfer.js";
import { expect, splitOptions, withoutUndefined } from "../run-options.js";
import { callApart } from "./connect.js";
import type { Contender, DescriptorContender, EvaluateOptions, Evaluation, EvaluationSample } from "./evaluation.js";
import { holdNamed, listSamples } from "./samples.js";
import type { Job, JobMethod } from "./trials.js";

const USUAL_METHODS = ["eigenfaces", "fisherfaces", "lbph"] as const;

/** Compares methods on labelled crops. Every method faces the same splits, and none is fitted on a test image. */
export async function evaluate(
  samples: Iterable<EvaluationSample>,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const [run, given] = splitOptions(options);
  const { methods = USUAL_METHODS, skipUnreadable = false, fitShapes = false, about = "", ...protocol } = given;
  expect(typeof about === "string", "`about`", about, "a string");
  expect(Array.isArray(methods) && methods.length > 0, "`methods`", methods, "an array of one or more methods");
  const all = listSamples(samples);
  const held = methods.map((method) => holdMethod(method, all.length));
  const needsImages = held.some((method) => "method" in method) || all.every(({ image }) => image !== undefined);
  const args = holdNamed(all, needsImages).then((samples): [Job] => [
    { samples, methods: held, protocol, skipUnreadable, fitShapes },
  ]);
  return { about, ...(await callApart(run, (channel) => channel.call("evaluate", args, run.onProgress))) };
}

function holdMethod(contender: Contender, samples: number): JobMethod {
  if (typeof contender === "string") return { name: contender, method: contender, options: {} };
  expect(contender instanceof Object, "A method", contender, 'a name such as "lbph", or { method, ...options }');
  if ("descriptors" in contender) return holdDescriptors(contender, samples);
  const { method, name = method, ...options } = contender;
  return { name: String(name), method, options: withoutUndefined(options) };
}

function holdDescriptors(contender: DescriptorContender, samples: number): JobMethod {
  const { name, descriptors, msPerImage = 0, options = {} } = contender;
  expect(typeof options === "object" && options !== null, "The descriptors' `options`", options, "an object");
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
  return { name, values, length, msPerImage, options: withoutUndefined(options) };
}
