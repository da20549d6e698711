import { faces } from "./anywhere.js";

const canvas = new OffscreenCanvas(1, 1);
await faces.enroll("Ada", [canvas, await createImageBitmap(canvas), new VideoFrame(canvas, { timestamp: 0 })]);
