// Moves pixels about, independently of the library's own warp.

/** An RGB image whose pixel at (x, y) is the source's at `toSource(x, y)`, or `fill` outside it. */
export function remap({ data, width, height }, size, toSource, fill = 110) {
  const channels = data.length / (width * height);
  const out = new Uint8Array(size.width * size.height * 3).fill(fill);
  for (let i = 0; i < size.width * size.height; i++) {
    const [x, y] = toSource((i % size.width) + 0.5, Math.floor(i / size.width) + 0.5);
    if (!(x >= 0 && y >= 0 && x <= width && y <= height)) continue;
    const left = Math.min(Math.max(Math.floor(x - 0.5), 0), width - 2);
    const top = Math.min(Math.max(Math.floor(y - 0.5), 0), height - 2);
    const across = Math.min(Math.max(x - 0.5 - left, 0), 1);
    const down = Math.min(Math.max(y - 0.5 - top, 0), 1);
    for (let color = 0; color < 3; color++) {
      const at = (top * width + left) * channels + Math.min(color, channels - 1);
      const below = at + width * channels;
      const upper = data[at] + (data[at + channels] - data[at]) * across;
      const lower = data[below] + (data[below + channels] - data[below]) * across;
      out[3 * i + color] = upper + (lower - upper) * down + 0.5;
    }
  }
  return { data: out, width: size.width, height: size.height };
}

const middle = ({ width, height }) => ({ x: width / 2, y: height / 2 });

/** The image scaled and turned clockwise, with its point `from` at `to`. `locate` says where a point went. */
export function place(image, { size = image, scale = 1, degrees = 0, from = middle(image), to = middle(size) } = {}) {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
  const toSource = (x, y) => [
    from.x + (cos * (x - to.x) + sin * (y - to.y)) / scale,
    from.y + (cos * (y - to.y) - sin * (x - to.x)) / scale,
  ];
  const locate = ({ x, y }) => ({
    x: to.x + (cos * (x - from.x) - sin * (y - from.y)) * scale,
    y: to.y + (cos * (y - from.y) + sin * (x - from.x)) * scale,
  });
  return { ...remap(image, size, toSource), locate };
}

/** Images of one height and number of channels, from left to right. */
export function sideBySide(...images) {
  const { height } = images[0];
  const rowOf = ({ data }, y) => data.subarray((y * data.length) / height, ((y + 1) * data.length) / height);
  const rows = Array.from({ length: height }, (_, y) => images.map((image) => rowOf(image, y)));
  return { data: Buffer.concat(rows.flat()), width: images.reduce((sum, { width }) => sum + width, 0), height };
}

export const centreOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** Intersection over union of two boxes. */
export function overlap(a, b) {
  const shared = (start, length) =>
    Math.max(0, Math.min(a[start] + a[length], b[start] + b[length]) - Math.max(a[start], b[start]));
  const area = shared("x", "width") * shared("y", "height");
  return area / (a.width * a.height + b.width * b.height - area);
}
