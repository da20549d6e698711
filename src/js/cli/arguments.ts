import { InvalidArgumentError } from "commander";

/** Parsers for options' values. Ranges are the library's to check. */
export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Use a whole number.");
  return Number(text);
}

export function decimalNumber(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("Use a number.");
  return Number(text);
}

export const wholeNumbers = (text: string): number[] => text.split(",").map((part) => wholeNumber(part.trim()));

/** `92x112`. */
export function imageSize(text: string): { width: number; height: number } {
  const [, width, height] = /^(\d{1,5})x(\d{1,5})$/i.exec(text) ?? [];
  if (!width || !height) throw new InvalidArgumentError("Use width and height, as in 92x112.");
  return { width: Number(width), height: Number(height) };
}
