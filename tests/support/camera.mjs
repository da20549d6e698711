// A fake camera for Chromium: a video file, made from photos at test time.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "ownface/classic";
import { place } from "./transform.mjs";

const SIZE = { width: 640, height: 480 };

/** BT.601 4:2:0, as webcams send it. */
function toYuv({ data, width, height }) {
  const [area, half] = [width * height, width / 2];
  const planes = Buffer.alloc(1.5 * area);
  for (let i = 0; i < area; i++) {
    const [red, green, blue] = [data[3 * i], data[3 * i + 1], data[3 * i + 2]];
    const chroma = area + Math.floor(i / width / 2) * half + ((i % width) >> 1);
    planes[i] = 16.5 + 0.257 * red + 0.504 * green + 0.098 * blue;
    planes[chroma] = 128.5 - 0.148 * red - 0.291 * green + 0.439 * blue;
    planes[chroma + area / 4] = 128.5 + 0.439 * red - 0.368 * green - 0.071 * blue;
  }
  return planes;
}

/** A camera whose film is kept in `folder`. Chromium reads the film anew each time that the camera starts. */
export function fakeCamera(folder) {
  const path = join(folder, "camera.y4m");
  return {
    args: ["--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${path}`],
    /** Loops over the images, each drifting a little. `zoom` 1 fills the height, and `shift` is to the raw frame's right. */
    async film(images, { rate = 10, framesEach = 3, zoom = 1, shift = 0, gain = 1 } = {}) {
      const parts = [Buffer.from(`YUV4MPEG2 W${SIZE.width} H${SIZE.height} F${rate}:1 Ip A1:1 C420jpeg\n`)];
      for (const image of await Promise.all(images.map((image) => decode(image)))) {
        for (let step = 0; step < framesEach; step++) {
          const to = { x: SIZE.width / 2 + shift + step, y: SIZE.height / 2 };
          const frame = place(image, { size: SIZE, scale: (zoom * SIZE.height) / image.height, to });
          parts.push(Buffer.from("FRAME\n"), toYuv({ ...frame, data: frame.data.map((level) => level * gain) }));
        }
      }
      writeFileSync(`${path}.new`, Buffer.concat(parts));
      renameSync(`${path}.new`, path);
    },
  };
}
