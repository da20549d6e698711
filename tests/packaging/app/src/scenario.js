import { createRecognizer } from "ownface";
import { train } from "ownface/classic";

/** Enrols and verifies, and uses the classic entry too. `load` turns a photo's name into an image. */
export async function scenario(load, options) {
  try {
    const [first, second, stranger] = await Promise.all(["first.jpg", "second.jpg", "stranger.jpg"].map(load));
    const faces = await createRecognizer(options);
    await faces.enroll("Ada", first);
    const [same, other] = [await faces.verify("Ada", second), await faces.verify("Ada", stranger)];
    const [{ image }] = await faces.align(first);
    const [{ label }] = await (await train("lbph", [{ label: "Ada", image }], options)).nearest(image);
    await faces.dispose();
    return { same: same.match, other: other.match, label };
  } catch ({ code, message }) {
    return { code, message };
  }
}

export const fetchPhoto = async (name) => (await fetch(new URL(`/photos/${name}`, location.origin))).blob();
