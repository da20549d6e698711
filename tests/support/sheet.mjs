// A photo printed on a sheet and held to a camera.
import { remap } from "./transform.mjs";

const FRAME = { width: 256, height: 256 };
const FACE_PIXELS = 130;

/**
 * The camera's view of the face at `centre`, of `size` pixels, in `photo`. Lengths are in face sizes
 * and angles in radians: the sheet is bent with `curvature` across the direction `axis`, turned by
 * `yaw`, `pitch` and `roll`, moved by `x` and `y`, and seen in perspective from `distance`.
 */
export function viewOfSheet(photo, { centre, size }, pose = {}) {
  const { yaw = 0, pitch = 0, roll = 0, x = 0, y = 0, distance = 3, curvature = 0, axis = 0 } = pose;
  const turn = (vector, i, j, angle) =>
    vector
      .with(i, vector[i] * Math.cos(angle) - vector[j] * Math.sin(angle))
      .with(j, vector[i] * Math.sin(angle) + vector[j] * Math.cos(angle));
  const toSheet = (vector) => turn(turn(turn(turn(vector, 0, 1, -roll), 1, 2, -pitch), 0, 2, -yaw), 0, 1, -axis);
  const [[ex, ey, ez], right, down, ahead] = [
    [-x, -y, -distance],
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, distance],
  ].map(toSheet);
  const [cos, sin] = [Math.cos(axis), Math.sin(axis)];
  return remap(photo, FRAME, (column, row) => {
    const [u, v] = [(column - FRAME.width / 2) / FACE_PIXELS, (row - FRAME.height / 2) / FACE_PIXELS];
    const dx = ahead[0] + u * right[0] + v * down[0];
    const dy = ahead[1] + u * right[1] + v * down[1];
    const dz = ahead[2] + u * right[2] + v * down[2];
    // Where the ray meets the surface z = curvature x² / 2. A ray that misses gives NaN.
    const [a, b, c] = [(curvature * dx * dx) / 2, curvature * ex * dx - dz, (curvature * ex * ex) / 2 - ez];
    const reach = (2 * c) / (Math.sqrt(b * b - 4 * a * c) - b);
    const [along, beside] = [ex + reach * dx, ey + reach * dy];
    return [centre.x + size * (along * cos - beside * sin), centre.y + size * (along * sin + beside * cos)];
  });
}

/** A way of holding the sheet that `random` chooses, as a function from a step in -1..1 to a pose. */
export function wayOfHolding(random, { bent }) {
  const within = (limit) => (2 * random() - 1) * limit;
  const axis = [0, 0, Math.PI / 2, within(Math.PI)][Math.floor(random() * 4)];
  const fixed = { distance: 1.5 + 2.5 * random(), curvature: bent ? 0.5 + within(1.2) : 0, axis };
  const swing = { yaw: 0.5 + 0.6 * random(), pitch: within(0.8), roll: within(0.3), x: within(0.25), y: within(0.2) };
  return (step) => ({ ...fixed, ...Object.fromEntries(Object.entries(swing).map(([key, by]) => [key, step * by])) });
}
