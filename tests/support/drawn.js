// Runs in a page: pictures of the demo's made-up people, for tests that need no data set.
import { drawFace } from "/www/lab/drawing.js";

/** Drawings are far more alike than people, so these two are told apart by a threshold of their own. */
export const [ADA, BOB] = [3, 8];
export const FOR_DRAWINGS = { method: "neural", threshold: 0.25 };

export async function until(holds) {
  for (const start = performance.now(); !holds(); await new Promise((resolve) => setTimeout(resolve, 20))) {
    if (performance.now() - start > 90_000) throw new Error(`Never: ${holds}`);
  }
}

/** A canvas with the people side by side. `mouth` opens theirs by so many units. */
export function portrait(
  people,
  { take = 0, width = 640, height = 480, mouth = 0 } = {},
  canvas = document.createElement("canvas"),
) {
  const context = Object.assign(canvas, { width, height }).getContext("2d");
  context.fillStyle = "#789";
  context.fillRect(0, 0, width, height);
  for (const [place, person] of people.entries()) {
    const scale = Math.min(height / 400, width / people.length / 260);
    context.setTransform(scale, 0, 0, scale, ((place + 0.5) * width) / people.length, height / 2);
    drawFace(context, person, take);
    context.fillStyle = "#200";
    context.beginPath();
    context.ellipse(0, 56 + mouth, 22, mouth, 0, 0, 7);
    context.fill();
  }
  return canvas;
}

/** A playing video. `show` changes the picture within its stream, and `switchTo` the stream too. */
export async function drawnCamera(...scene) {
  const video = document.body.appendChild(Object.assign(document.createElement("video"), { muted: true }));
  let canvas;
  const show = (...next) => {
    scene = next;
    portrait(scene[0], scene[1], canvas);
  };
  const switchTo = (...next) => {
    canvas = document.createElement("canvas");
    show(...next);
    video.srcObject = canvas.captureStream();
    return video.play();
  };
  const timer = setInterval(() => show(...scene), 33);
  const stop = () => {
    clearInterval(timer);
    video.remove();
  };
  await switchTo(...scene);
  return { video, show, switchTo, stop };
}
