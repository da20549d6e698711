// Draws made-up faces. A person is a set of proportions and colours; a take adds pose, mood and light.

/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */

/**
 * Numbers from 0 to 1 that depend only on the seed.
 * @param {number} seed
 */
export function seeded(seed) {
  let step = 0;
  return () => Math.abs(Math.sin(12.9898 * (seed + 1) + 78.233 * ++step) * 43758.5453) % 1;
}

/** @param {number} seed */
function between(seed) {
  const random = seeded(seed);
  return (/** @type {number} */ low, /** @type {number} */ high) => low + (high - low) * random();
}

/**
 * Lengths are from an origin between the eyes and the nose, with the chin near 100.
 * @param {number} person
 */
function looksOf(person) {
  const pick = between(person);
  const tone = pick(38, 80);
  return {
    skin: (shade = 0, opacity = 1) => `hsl(24 46% ${tone + shade}% / ${opacity})`,
    hair: `hsl(${pick(12, 42)} ${pick(10, 55)}% ${pick(8, tone * 0.55)}%)`,
    iris: `hsl(${pick(20, 210)} 40% 28%)`,
    shirt: `hsl(${pick(0, 360)} 42% 44%)`,
    head: { width: pick(64, 77), jaw: pick(0.42, 0.8), chin: pick(90, 104) },
    locks: { line: pick(-78, -50), parting: pick(-45, 45), length: pick(0, 1) < 0.45 ? pick(50, 130) : -10 },
    eyes: { apart: pick(27, 35), width: pick(12, 16), height: pick(8, 12) },
    brows: { y: pick(-37, -28), weight: pick(3, 8), arch: pick(1, 11) },
    nose: { y: pick(22, 33), width: pick(11, 18) },
    mouth: { y: pick(53, 62), width: pick(21, 30), lip: pick(4, 10) },
    hasGlasses: pick(0, 1) < 0.3,
    hasBeard: pick(0, 1) < 0.25,
  };
}

/** @typedef {ReturnType<typeof looksOf>} Looks */

/**
 * Fills an SVG path, or strokes it when given a width.
 * @param {Context} context
 * @param {string | CanvasGradient} style
 * @param {string} path
 * @param {number} [lineWidth]
 */
function paint(context, style, path, lineWidth) {
  if (lineWidth) Object.assign(context, { strokeStyle: style, lineWidth, lineCap: "round" }).stroke(new Path2D(path));
  else Object.assign(context, { fillStyle: style }).fill(new Path2D(path));
}

/** @type {(x: number, y: number, across: number, down?: number) => string} */
const oval = (x, y, across, down = across) =>
  `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0`;

/**
 * @param {Context} context
 * @param {Looks} looks
 * @param {number} light From -1, lit from the left, to 1.
 */
function drawHead(context, { skin, hair, shirt, head: { width, jaw, chin }, locks, hasBeard }, light) {
  const wide = width + 11;
  paint(context, hair, `M${-wide} ${locks.length}V-30C${-wide} -142 ${wide} -142 ${wide} -30V${locks.length}Z`);
  paint(context, shirt, "M-150 330C-150 150 -110 140 -36 122H36C110 140 150 150 150 330Z");
  paint(context, skin(-13), "M-34 60V124Q0 160 34 124V60Z");
  paint(context, skin(-7), oval(-width, 4, 9, 18) + oval(width, 4, 9, 18));
  const shading = context.createRadialGradient(45 * light, -15, 10, 15 * light, 0, 120);
  shading.addColorStop(0, skin(7));
  shading.addColorStop(1, skin(-15));
  const jawline = `C${width} 55 ${width * jaw} ${chin} 0 ${chin}S${-width} 55 ${-width} -15`;
  paint(context, shading, `M${-width} -15C${-width} -122 ${width} -122 ${width} -15${jawline}`);
  if (hasBeard && locks.length < 0) {
    context.globalAlpha = 0.6;
    paint(context, hair, `M${width} -15${jawline}Q${-width + 8} 50 0 40Q${width - 8} 50 ${width} -15`);
    context.globalAlpha = 1;
  }
  const fringe = `Q${width - 8} ${locks.line + 8} ${locks.parting} ${locks.line}Q${8 - width} ${locks.line + 8} ${-width - 2} -12`;
  paint(context, hair, `M${-width - 2} -12C${-wide - 6} -138 ${wide + 6} -138 ${width + 2} -12${fringe}`);
}

/**
 * @param {Context} context
 * @param {Looks} looks
 * @param {number} smile From 0 to 1.
 */
function drawFeatures(context, { skin, hair, iris, eyes, brows, nose, mouth, hasGlasses }, smile) {
  const open = eyes.height * (1 - 0.25 * smile);
  for (const side of [-1, 1]) {
    const x = side * eyes.apart;
    const lid = `M${x - eyes.width} -13q${eyes.width} ${-1.5 * open} ${2 * eyes.width} 0`;
    paint(context, skin(-22, 0.25), oval(x, -15, eyes.width + 5, open + 2));
    paint(context, "#ece7e1", `${lid}q${-eyes.width} ${open} ${-2 * eyes.width} 0`);
    paint(context, iris, oval(x, -14.5, 6, 0.62 * open));
    paint(context, "#111", oval(x, -14.5, 2.8));
    paint(context, "#2a1c16", lid, 2.4);
    paint(context, hair, `M${x - 16} ${brows.y}q16 ${-brows.arch - 3 * smile} 32 0`, brows.weight);
    paint(context, skin(-20, 0.3), `M${side * 7} -12L${side * (nose.width - 2)} ${nose.y - 5}`, 3);
    paint(context, skin(-34), oval(0.5 * side * nose.width, nose.y + 1, 3.6, 2));
    if (hasGlasses) paint(context, "#23252b", `${oval(x, -12, eyes.apart - 6, 18)}M0 -16h${side * 6}`, 3);
  }
  paint(context, skin(-22, 0.7), `M${-nose.width} ${nose.y - 3}q${nose.width} 16 ${2 * nose.width} 0`, 2.4);

  const half = mouth.width + 4 * smile;
  /** @type {(top: number, bottom: number) => string} */
  const lens = (top, bottom) =>
    `M${-half} ${mouth.y - 4 * smile}q${half} ${top} ${2 * half} 0q${-half} ${bottom} ${-2 * half} 0`;
  paint(context, "hsl(4 42% 42%)", lens(6 * smile - 1.4 * mouth.lip, 2 * mouth.lip + 22 * smile));
  paint(context, smile > 0.5 ? "#ece7e1" : "#3d1a18", lens(6 * smile, 3 + 18 * smile));
}

/**
 * Draws a head and shoulders around the context's origin. The head is about 220 units tall.
 * @param {Context} context
 * @param {number} person
 * @param {number} take
 */
export function drawFace(context, person, take) {
  const [looks, pick] = [looksOf(person), between(5000 + take)];
  const size = pick(0.95, 1.05);
  context.save();
  context.rotate(pick(-0.08, 0.08));
  context.scale(size, size);
  drawHead(context, looks, pick(-1, 1));
  context.translate(pick(-6, 6), pick(-3, 3));
  drawFeatures(context, looks, pick(0, 1));
  context.restore();
}
