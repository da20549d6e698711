// Arguments that are mostly sound and sometimes not, and what every call must do with them.
import assert from "node:assert/strict";
import fc from "fast-check";
import { pattern } from "./synthetic.mjs";

/** The same cases every time. `OWNFACE_SEED` and `OWNFACE_RUNS`, a multiplier, explore further. */
export const check = (numRuns, ...property) =>
  fc.assert(fc.asyncProperty(...property), {
    seed: Number(process.env.OWNFACE_SEED ?? 1),
    numRuns: numRuns * Number(process.env.OWNFACE_RUNS ?? 1),
  });

const NUMBERS = [Number.NaN, Infinity, -Infinity, -1, -0, 0, 1e-30, 0.5, 1, 2 ** 31, 2 ** 32, 2 ** 53, 1e300];
const OTHERS = [undefined, null, true, "", "7", "\ud800", 7n, Symbol("junk"), [], [[]], [null], {}, () => {}];
const OBJECTS = [
  Object.create(null),
  new Map(),
  new Date(0),
  Promise.resolve(),
  new Uint8Array(3),
  new Float32Array(3),
];

export const junk = fc.constantFrom(...NUMBERS, ...OTHERS, ...OBJECTS);

/** Junk one time in six. */
export const mostly = (sound) => fc.oneof({ weight: 5, arbitrary: sound }, { weight: 1, arbitrary: junk });

export const oneOf = (...values) => mostly(fc.constantFrom(...values));

export const upTo = (max) => mostly(fc.integer({ min: 0, max }));

/** An object with a few of the given options, as one wrong option would hide the others. */
export const someOf = (options) =>
  mostly(
    fc
      .subarray(Object.entries(options), { maxLength: Math.min(3, Object.keys(options).length) })
      .chain((chosen) => fc.record(Object.fromEntries(chosen))),
  );

const side = fc.oneof(fc.integer({ min: 0, max: 4 }), fc.integer({ min: 5, max: 70 }));
const pixels = fc
  .tuple(side, side, fc.integer({ min: 1, max: 5 }), fc.nat(3))
  .map(([width, height, channels, seed]) => {
    const { data } = pattern(seed, 0, width * channels, height);
    return { data: seed ? data : data.fill(255), width, height };
  });

const sliver = fc
  .tuple(fc.constantFrom(2561, 65_535, 65_536, 3e6), fc.constantFrom(1, 2, 3), fc.boolean())
  .map(([long, short, isTall]) => {
    const [width, height] = isTall ? [short, long] : [long, short];
    return { data: new Uint8Array(long * short).fill(90), width, height };
  });

/** Pixels of any small size or of one very long side, pixels with one wrong field, the start of a file, or junk. */
export const oddImage = fc.oneof(
  pixels,
  sliver,
  fc
    .tuple(pixels, fc.constantFrom("data", "width", "height"), junk)
    .map(([image, key, value]) => ({ ...image, [key]: value })),
  fc
    .tuple(fc.constantFrom("", "P5 2 2 255 ", "GIF89a", "BM", "\xff\xd8\xff", "\x89PNG\r\n\x1a\n"), fc.uint8Array())
    .map(([start, rest]) => Buffer.concat([Buffer.from(start, "latin1"), rest])),
  junk,
);

export const classifier = fc.oneof(
  oneOf("nearest", "svm", "forest"),
  someOf({
    kind: oneOf("nearest", "svm", "forest"),
    k: upTo(9),
    kernel: oneOf("linear", "rbf"),
    c: oneOf(0.1, 1e6),
    gamma: oneOf(0.1, 1e6),
    trees: upTo(5),
    seed: upTo(5),
  }),
);

/** Options that stay on the caller's thread. */
export const runOptions = {
  onProgress: oneOf(() => {}),
  signal: oneOf(new AbortController().signal, AbortSignal.abort()),
};

function assertNoNaN(value) {
  assert.ok(!Number.isNaN(value), "a result holds NaN");
  if (typeof value === "object" && value !== null && !(value instanceof Uint8Array))
    Object.values(value).forEach(assertNoNaN);
}

/** Makes a call, which must not throw, and must give a result without NaN or a clear error. */
export function settle(call) {
  const accept = (value) => {
    assertNoNaN(value);
    return { value };
  };
  const refuse = (error) => {
    if (error?.name !== "OwnfaceError" || !(error instanceof Error) || error.code === "crashed") throw error;
    assert.match(error.message, / .* /s);
    return { code: error.code };
  };
  return call().then(accept, refuse);
}
