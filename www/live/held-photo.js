// Plays the photo on the stage as a video, moved about as if it were held to a camera.
import { el } from "../ui/dom.js";
import * as stage from "./stage.js";

const [WIDTH, HEIGHT] = [640, 480];
const FRAME_MS = 1000 / 30;

/**
 * Resolves once the video plays, which it does until the signal ends.
 * @param {import("ownface").Detection["box"]} face Where to centre it.
 * @param {AbortSignal} signal
 */
export async function holdUpPhoto(face, signal) {
  const canvas = el("canvas", { width: WIDTH, height: HEIGHT });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const zoom = (0.45 * HEIGHT) / face.height;
  // Cut close, so that a neighbour in a group stays out.
  const [width, height] = [1.6 * face.width, 1.8 * face.height];
  const [left, top] = [face.x - (width - face.width) / 2, face.y - (height - face.height) / 2];
  const draw = () => {
    const time = performance.now() / 1000;
    context.resetTransform();
    context.fillRect(0, 0, WIDTH, HEIGHT);
    context.translate(WIDTH / 2 + 30 * Math.sin(1.3 * time), HEIGHT / 2 + 12 * Math.sin(1.9 * time));
    // Turning a flat thing narrows and shears it.
    const turn = 0.5 * Math.sin(1.5 * time);
    context.transform(zoom * Math.cos(turn), 0.2 * zoom * Math.sin(turn), 0, zoom, 0, 0);
    context.drawImage(stage.photo, left, top, width, height, -width / 2, -height / 2, width, height);
  };
  const stream = canvas.captureStream();
  const timer = setInterval(draw, FRAME_MS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    for (const track of stream.getTracks()) track.stop();
    if (stage.video.srcObject === stream) stage.video.srcObject = null;
  });
  await Object.assign(stage.video, { srcObject: stream }).play();
  stage.show("video");
}
