// Writes plain galleries and templates by the layout in docs/storage.md, with no help from the library.
import { createHash } from "node:crypto";
import { crc32 } from "node:zlib";
import { seeded } from "./synthetic.mjs";

function varint(value, bytes = []) {
  let rest = value;
  for (; rest > 127; rest >>>= 7) bytes.push((rest & 127) | 128);
  bytes.push(rest);
  return bytes;
}

const text = (string) => [...varint(Buffer.byteLength(string)), ...Buffer.from(string)];
const float = (value) => [...new Uint8Array(Float32Array.of(value).buffer)];
const NEAREST = [0, 1, 0, ...float(10), ...float(0.5), ...varint(300), 0];

const stepsOf = (descriptor) => Array.from(descriptor, (value) => Math.round(value * 32767));
const bytes = (list) => [...varint(list.length), ...list];
const shorts = (descriptor) => bytes([...new Uint8Array(Int16Array.from(stepsOf(descriptor)).buffer)]);
/** Ids follow from the contents, so that two files agree on them only where they are of one person. */
const idOf = (...parts) => [...createHash("sha256").update(JSON.stringify(parts)).digest().subarray(0, 8)];

const METHODS = ["fisher-lbp", "lbph", "eigenfaces", "fisherfaces", "neural"];

/** How each format version writes what follows the method, a person, and a sample. */
const LAYOUTS = {
  1: {
    settings: NEAREST,
    person: text,
    // Not blurred, and no thumbnail.
    sample: (descriptor) => [
      ...varint(descriptor.length),
      ...stepsOf(descriptor).flatMap((step) => varint((step << 1) ^ (step >> 31))),
      0,
      0,
    ],
  },
  2: {
    settings: [...bytes(NEAREST), 0],
    person: (name, [first]) => [...idOf(name, first?.[0]), ...text(name), 0],
    // No quality, picture or thumbnail.
    sample: (descriptor, name) => [...idOf(name, descriptor[0], descriptor[1]), ...shorts(descriptor), 0, 0, 0],
  },
};

/** Appends the checksum. */
export function checksummed(body) {
  const file = Buffer.concat([body, Buffer.alloc(4)]);
  file.writeUInt32LE(crc32(body), body.length);
  return file;
}

/** `people` is `[name, descriptors]` pairs. */
export function galleryFile({ model, length, method = "fisher-lbp", people, version = 2 }) {
  const layout = LAYOUTS[Math.min(version, 2)];
  const header = [...Buffer.from("OWNFACEg"), version, 0, ...text(model), ...varint(length), METHODS.indexOf(method)];
  const person = ([name, descriptors]) =>
    layout
      .person(name, descriptors)
      .concat(varint(descriptors.length), ...descriptors.map((one) => layout.sample(one, name)));
  const start = Buffer.from([...header, ...layout.settings, ...varint(people.length)]);
  return checksummed(Buffer.concat([start, ...people.map((one) => Buffer.from(person(one)))]));
}

/** A template by the same page's layout, of a flawless face whose crowding is yet to be measured. */
export function templateOf(model, descriptor) {
  const quality = [...[100, 1, 0.5, 1].flatMap(float), 0];
  const body = [...Buffer.from("OWNFACEt"), 1, 0, ...text(model), ...shorts(descriptor), ...quality, 0];
  return { template: checksummed(Buffer.from(body)).toString("base64url") };
}

/** A random direction, which is nobody's face. */
export function randomDescriptor(length, seed) {
  const random = seeded(seed);
  const values = Array.from({ length }, () => random() + random() + random() - 1.5);
  const norm = Math.hypot(...values);
  return values.map((value) => value / norm);
}

/** The model id, method and descriptor length in a recognizer's own plain gallery. */
export async function shapeOf(recognizer) {
  const model = recognizer.modelId;
  const [low, high] = (await recognizer.save({ plain: true })).subarray(10 + text(model).length);
  return { model, method: recognizer.method, length: low < 128 ? low : (low & 127) + 128 * high };
}

/** Another take of the made-up person `seed`, as near as two photos of one face are. */
export function takeOf(length, seed, take) {
  const noise = randomDescriptor(length, 1_000_000 + 1000 * seed + take);
  const values = randomDescriptor(length, seed).map((value, index) => value + 0.4 * noise[index]);
  const norm = Math.hypot(...values);
  return values.map((value) => value / norm);
}

/** `people()` without what is drawn at random. */
export const headcount = (people) => people.map(({ name, samples }) => ({ name, samples }));
