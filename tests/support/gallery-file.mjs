// Writes plain galleries by the layout in docs/storage.md, with no help from the library.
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

function sample(descriptor) {
  const bytes = varint(descriptor.length);
  for (const value of descriptor) {
    const step = Math.round(value * 32767);
    varint((step << 1) ^ (step >> 31), bytes);
  }
  // Not blurred, and no picture.
  bytes.push(0, 0);
  return bytes;
}

/** Appends the checksum. */
export function checksummed(body) {
  const file = Buffer.concat([body, Buffer.alloc(4)]);
  file.writeUInt32LE(crc32(body), body.length);
  return file;
}

/** A `fisher-lbp` gallery. `people` is `[name, descriptors]` pairs. */
export function galleryFile({ model, length, people, version = 1 }) {
  const header = [...Buffer.from("OWNFACEg"), version, 0, ...text(model), ...varint(length), 0, ...NEAREST];
  const person = ([name, descriptors]) => text(name).concat(varint(descriptors.length), ...descriptors.map(sample));
  const parts = [Buffer.from([...header, ...varint(people.length)]), ...people.map((one) => Buffer.from(person(one)))];
  return checksummed(Buffer.concat(parts));
}

/** A random direction, which is nobody's face. */
export function randomDescriptor(length, seed) {
  const random = seeded(seed);
  const values = Array.from({ length }, () => random() + random() + random() - 1.5);
  const norm = Math.hypot(...values);
  return values.map((value) => value / norm);
}

/** The model id and descriptor length in a recognizer's own plain gallery. */
export async function shapeOf(recognizer) {
  const model = recognizer.modelId;
  const [low, high] = (await recognizer.save({ plain: true })).subarray(10 + text(model).length);
  return { model, length: low < 128 ? low : (low & 127) + 128 * high };
}
