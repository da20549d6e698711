import { InvalidArgumentError } from "commander";
import type { ClassicContender } from "../classic/evaluation.js";
import { imageSize } from "./arguments.js";

/** The recognizer's methods whose descriptors are fixed, so that nothing is trained. */
export type FixedMethod = "fisher-lbp" | "neural";

export type ChosenMethod = ClassicContender | FixedMethod;

const CLASSIC: ClassicContender["method"][] = ["eigenfaces", "fisherfaces", "lbph", "hog"];
const FIXED: FixedMethod[] = ["fisher-lbp", "neural"];

export const METHODS_HELP = `
Methods: ${[...CLASSIC, ...FIXED].join(", ")}. The first four take options after colons:
  eigenfaces:components=40:whiten=true     fisherfaces:features=lbp
  lbph:grid=8x8:radius=2                   hog:features=hog+lbp:classifier=svm
  eigenfaces:classifier.kind=svm:classifier.kernel=rbf`;

/** Parses a list such as `lbph,fisherfaces:features=lbp`, and adds it to those given earlier. */
export const methodList = (text: string, earlier: ChosenMethod[] = []): ChosenMethod[] => [
  ...earlier,
  ...text.split(",").map((part) => parseMethod(part.trim())),
];

function parseMethod(text: string): ChosenMethod {
  const [name, ...settings] = text.split(":");
  const fixed = FIXED.find((known) => known === text);
  const method = CLASSIC.find((known) => known === name);
  if (fixed) return fixed;
  if (!method) throw new InvalidArgumentError(`"${text}" is no method. Use ${[...CLASSIC, ...FIXED].join(", ")}.`);
  const options = new Map<string, unknown>();
  for (const setting of settings) {
    const [, key, inner, value] = /^(\w+)(?:\.(\w+))?=(.+)$/.exec(setting) ?? [];
    if (!key || !value) throw new InvalidArgumentError(`Write "${setting}" as option=value.`);
    const earlier = options.get(key);
    const group = typeof earlier === "string" ? { kind: earlier } : Object(earlier);
    options.set(key, inner ? { ...group, [inner]: parseValue(inner, value) } : parseValue(key, value));
  }
  return { name: text, ...Object.fromEntries(options), method };
}

function parseValue(key: string, text: string): unknown {
  if (key === "size") return imageSize(text);
  if (key === "grid" && text.includes("x")) return Object.values(imageSize(text));
  if (text === "true" || text === "false") return text === "true";
  return Number.isNaN(Number(text)) ? text : Number(text);
}
