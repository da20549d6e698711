import { expect } from "./run-options.js";

/** A name in the one Unicode form, so that both ways to type "Zoë" are one person. */
export function canonicalName(name: string): string {
  expect(typeof name === "string" && !/\p{Surrogate}/u.test(name), "The name", name, "a string of whole characters");
  return name.normalize();
}
