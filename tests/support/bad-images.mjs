// Files that must be refused, made without any encoder.
import { crc32, deflateSync } from "node:zlib";

function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** A grey PNG whose header gives this size, whatever `rows` holds. Each row starts with a 0. */
export function greyPng(width, height, rows, profile) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(rows)), chunk("IEND", Buffer.alloc(0))];
  if (profile) chunks.splice(1, 0, chunk("iCCP", Buffer.concat([Buffer.from("p\0\0"), deflateSync(profile)])));
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]);
}

const whole = greyPng(8, 8, Buffer.alloc(72));

/** `[name, bytes, code, part of the message]`. */
export const BAD_FILES = [
  ["an empty file", Buffer.alloc(0), "bad-image", "empty"],
  ["a web page", Buffer.from("<!DOCTYPE html><title>404</title>"), "bad-image", "web page"],
  ["a PNG that is cut short", whole.subarray(0, -16), "bad-image", "cut short"],
  ["a PGM that is cut short", Buffer.from("P5\n40 40\n255\nabcdef"), "bad-image", "cut short"],
  ["a PNG that claims 60000x60000", greyPng(60000, 60000, Buffer.alloc(9)), "too-large", "60000x60000"],
  ["a PNG of one long row", greyPng(100_000_000, 1, Buffer.alloc(9)), "too-large", "65535 pixels a side"],
  ["a PNG with a huge colour profile", greyPng(8, 8, Buffer.alloc(72), Buffer.alloc(2e7)), "too-large", "profile"],
  ["a PGM that claims 60000x60000", Buffer.from("P5\n60000 60000\n255\nabc"), "too-large", "60000x60000"],
];

/** The same for photos cut in half. `read` gives the bytes of a file in the data's inputs/. */
export const halves = (read) =>
  ["plain.jpg", "progressive.jpg", "photo.webp", "photo.gif", "photo.bmp", "palette.png"].map((name) => {
    const bytes = read(name);
    return [`half of ${name}`, bytes.subarray(0, bytes.length / 2), "bad-image", "damaged"];
  });
