import type { Evaluation, MethodResult } from "../classic/evaluation.js";

/** Each value as the command line spells it: `grid=8x8`, `classifier.kind=svm`. */
function spell(name: string, value: unknown): string[] {
  if (Array.isArray(value) || typeof value !== "object" || value === null)
    return [`${name}=${[value].flat().join("x")}`];
  if ("width" in value && "height" in value) return spell(name, [value.width, value.height]);
  return Object.entries(value).flatMap(([key, inner]) => (inner === undefined ? [] : spell(`${name}.${key}`, inner)));
}

/** A method's options, as `method=lbph, preset=tuned, …`. A result that an earlier release saved has none. */
export const optionsText = ({ settings }: MethodResult): string =>
  Object.entries(settings?.options ?? {})
    .flatMap(([name, value]) => spell(name, value))
    .join(", ");

/** Lines that say how the figures came about: the images, the splits, and each method's options. */
export const settings = ({ about, protocol, seed, methods }: Evaluation): string[] => [
  ...(about ? [`Images: ${about}`] : []),
  `Splits: ${protocol}${seed === undefined ? "" : `; seed ${seed}`}`,
  ...methods.flatMap((result) => (optionsText(result) ? `${result.method}: ${optionsText(result)}` : [])),
];
