// Seeded numbers and made-up images, for tests that must run without the data sets.

/** A generator of numbers in [0, 1) that depends only on its seed: a counter through an integer hash. */
export function seeded(seed) {
  let counter = Math.imul(seed + 1, 0x2545f491);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** A grey pattern of waves that depends on `person`, with noise that depends on `take`. */
export function pattern(person, take, width = 40, height = 48) {
  const [identity, noise] = [seeded(person), seeded(1000 * person + take + 1e6)];
  const waves = Array.from({ length: 4 }, () => [identity() * 24 - 12, identity() * 24 - 12, identity() * 6]);
  const data = Uint8Array.from({ length: width * height }, (_, i) => {
    const [x, y] = [(i % width) / width, Math.floor(i / width) / height];
    return waves.reduce((sum, [u, v, phase]) => sum + 28 * Math.sin(u * x + v * y + phase), 122 + 12 * noise());
  });
  return { data, width, height };
}

/** `takes` patterns for each of `people`, labelled "p0", "p1" and so on. */
export const patterns = (people, takes, width, height) =>
  Array.from({ length: people * takes }, (_, i) => {
    const person = Math.floor(i / takes);
    return { label: `p${person}`, image: pattern(person, i % takes, width, height) };
  });
