import { expect } from "./run-options.js";

/** A name in the one Unicode form, so that both ways to type "Zoë" are one person. */
export function canonicalName(name: string): string {
  expect(typeof name === "string" && !/\p{Surrogate}/u.test(name), "The name", name, "a string of whole characters");
  return name.normalize();
}

/** A name or path cannot then move the cursor, recolour the terminal or forge a line. */
export const printable = (text: string): string =>
  text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);
