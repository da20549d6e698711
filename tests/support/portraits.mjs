// Photos that are cut from the group photo, as files for a file chooser.
import { createRecognizer } from "ownface";
import sharp from "sharp";
import { GROUP_PHOTO } from "./demo.mjs";

export const jpeg = async (name, image) => ({ name, mimeType: "image/jpeg", buffer: await image.jpeg().toBuffer() });
export const blank = (width, height) => sharp({ create: { width, height, channels: 3, background: "#789" } });

/** The three people of the group photo, each alone, 400 px high. */
export async function portraits() {
  const faces = await createRecognizer();
  const found = (await faces.detect(GROUP_PHOTO)).sort((a, b) => a.box.x - b.box.x);
  return found.map(({ box: { x, y, width, height } }) => {
    const area = [x - width / 4, Math.max(0, y - height / 4), 1.5 * width, 1.5 * height].map(Math.round);
    return sharp(GROUP_PHOTO)
      .extract({ left: area[0], top: area[1], width: area[2], height: area[3] })
      .resize({ height: 400 });
  });
}
