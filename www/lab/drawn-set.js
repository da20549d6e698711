// A set of drawn people, so that the lab has something to show on any host, and with nobody's photo.
import { breathe } from "../ui/dom.js";
import { drawFace, seeded } from "./drawing.js";

const [PEOPLE, TAKES] = [20, 10];
const [WIDTH, HEIGHT] = [92, 112];

/**
 * @param {import("../ui/progress.js").Job} job
 * @returns {Promise<import("./sets.js").ReadFaces>}
 */
export async function drawSet({ signal, report }) {
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  const faces = [];
  for (let index = 0; index < PEOPLE * TAKES; index++) {
    const [person, random] = [Math.floor(index / TAKES), seeded(1000 + index)];
    context.resetTransform();
    context.fillStyle = `hsl(210 12% ${42 + 14 * random()}%)`;
    context.fillRect(0, 0, WIDTH, HEIGHT);
    context.translate(WIDTH / 2 + 5 * (random() - 0.5), HEIGHT / 2 + 2 + 5 * (random() - 0.5));
    context.scale(0.44, 0.44);
    drawFace(context, person, index);
    const image = context.getImageData(0, 0, WIDTH, HEIGHT);
    const label = `d${person + 1}`;
    faces.push({ path: `${label}/${(index % TAKES) + 1}`, label, image, original: image });
    if (index % 4 === 0) {
      report("Drawing", index, PEOPLE * TAKES);
      await breathe();
      signal.throwIfAborted();
    }
  }
  return { about: "Drawn by this page", faces, leftOut: [] };
}
