// Spoils photos as bad cameras and coverings do, independently of the code that fits and calibrates.
import { seeded } from "./synthetic.mjs";
import { place, remap } from "./transform.mjs";

/** Each level becomes `change(level, x, y)`. */
function mapped({ data, width, height }, change) {
  const channels = data.length / (width * height);
  const level = (own, i) => change(own, Math.floor(i / channels) % width, Math.floor(i / channels / width));
  return { data: Uint8ClampedArray.from(data, level), width, height };
}

/** The mean over `reach` pixels each way, along the direction `dx`, `dy`. */
function smeared(image, reach, dx, dy) {
  const { data, width, height } = image;
  const channels = data.length / (width * height);
  const mean = (_, i) => {
    const [x, y] = [Math.floor(i / channels) % width, Math.floor(i / channels / width)];
    let sum = 0;
    for (let step = -reach; step <= reach; step++) {
      const column = Math.min(Math.max(x + step * dx, 0), width - 1);
      const row = Math.min(Math.max(y + step * dy, 0), height - 1);
      sum += data[(row * width + column) * channels + (i % channels)];
    }
    return sum / (2 * reach + 1);
  };
  return { data: Uint8ClampedArray.from(data, mean), width, height };
}

const eyeSpan = ({ keypoints: { leftEye, rightEye } }) => Math.hypot(leftEye.x - rightEye.x, leftEye.y - rightEye.y);

/** Twice a box filter that reaches `share` of the distance between the eyes. */
function blurred(image, face, share) {
  const reach = Math.round(share * eyeSpan(face));
  return [0, 1, 0, 1].reduce((sofar, down) => smeared(sofar, reach, 1 - down, down), image);
}

function shrunk(image, face, eyesApart) {
  const scale = eyesApart / eyeSpan(face);
  const size = { width: Math.round(image.width * scale), height: Math.round(image.height * scale) };
  return place(blurred(image, face, 0.3 / eyesApart), { size, scale });
}

function noisy(image, gain, noise, seed) {
  const random = seeded(seed);
  return mapped(image, (level) => level * gain + noise * (random() + random() + random() - 1.5) * 2);
}

/** Each takes raw pixels, the face found in them and a seed, and gives raw pixels. */
export const SPOILS = {
  "eyes 16 px apart": (image, face) => shrunk(image, face, 16),
  "eyes 8 px apart": (image, face) => shrunk(image, face, 8),
  blurred: (image, face) => blurred(image, face, 0.06),
  "badly blurred": (image, face) => blurred(image, face, 0.13),
  moving: (image, face) => smeared(image, Math.round(0.2 * eyeSpan(face)), 1, 0),
  noisy: (image, _, seed) => noisy(image, 1, 25, seed),
  dark: (image, _, seed) => noisy(image, 0.1, 2, seed),
  "nearly black": (image) => mapped(image, (level) => level * 0.04),
  "burnt out": (image) => mapped(image, (level) => level * 2),
  masked: (image, { keypoints: { nose } }) => mapped(image, (level, _, y) => (y > nose.y - 2 ? 200 : level)),
  "eyes barred": (image, face) => {
    const { leftEye, rightEye } = face.keypoints;
    const [middle, height, span] = [(leftEye.x + rightEye.x) / 2, (leftEye.y + rightEye.y) / 2, eyeSpan(face)];
    return mapped(image, (level, x, y) =>
      Math.abs(x - middle) < span && Math.abs(y - height) < span / 4 ? 10 : level,
    );
  },
  blank: (image, { box }) => {
    const inside = (x, y) => Math.hypot((x - box.x) / box.width - 0.5, (y - box.y) / box.height - 0.5) < 0.42;
    return mapped(image, (level, x, y) => (inside(x, y) ? 150 : level));
  },
};

/** Only a part of the picture, so that a large photo is spoilt quickly. */
const cropped = (image, x, y, width, height) =>
  remap(image, { width: Math.round(width), height: Math.round(height) }, (column, row) => [x + column, y + row]);

/** Each takes raw pixels and the face found in them. */
export const COVERINGS = {
  "brow to chin": (image, face) => {
    const { box, keypoints } = face;
    const top = Math.min(keypoints.leftEye.y, keypoints.rightEye.y) - 0.4 * eyeSpan(face);
    return cropped(image, box.x, top, box.width, box.y + box.height - top);
  },
  "mask and sunglasses": (image, { box, keypoints: { leftEye, rightEye, nose } }) => {
    const [left, top, span] = [box.x - box.width / 2, box.y - box.height / 2, leftEye.x - rightEye.x];
    const isLens = (x, y) => (eye) => Math.hypot((x - eye.x) / 0.46, (y - eye.y) / 0.32) < span;
    const isMask = (x, y) =>
      y > nose.y - 0.15 * span && Math.hypot((x - nose.x) / box.width, (y - nose.y) / box.height) < 0.46;
    return mapped(cropped(image, left, top, 2 * box.width, 2 * box.height), (level, x, y) => {
      if ([leftEye, rightEye].some(isLens(left + x, top + y))) return 15;
      return isMask(left + x, top + y) ? 210 : level;
    });
  },
};
