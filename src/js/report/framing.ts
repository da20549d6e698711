// Tells a set of whole photos from a set of cropped faces.

type Size = { width: number; height: number };

/** What `arePhotos` looks with. They are passed in, since this entry loads no WebAssembly. */
export interface FramingTools<Image> {
  /** `decode` of `ownface/classic`. */
  decode(image: Image, options: { maxSide: number }): Promise<Size & { scale: number }>;
  /** `createRecognizer` of `ownface`. It is not called for a set of small images. */
  createRecognizer(): Promise<{ detect(image: Image): Promise<{ box: Size }[]>; dispose(): Promise<void> }>;
}

/** Images no larger than this are taken for crops without a look. */
const SURELY_CROPPED = 128;
/** A face that covers less of its image than this leaves too much background for the classic methods. */
const CROP_SHARE = 0.45;
/** Where in the set it looks, as shares of its length. */
const PLACES = [1 / 6, 1 / 2, 5 / 6];

/** Whether the faces must be found and aligned first. It goes by most of a few images from all over the set. */
export async function arePhotos<Image>(images: readonly Image[], tools: FramingTools<Image>): Promise<boolean> {
  const looks = (await Promise.all(spreadThrough(images).map((image) => measure(image, tools)))).flat();
  const large = looks.filter(({ width, height }) => Math.max(width, height) > SURELY_CROPPED);
  if (2 * large.length <= looks.length) return false;
  const faces = await tools.createRecognizer();
  let photos = 0;
  for (const { image, width, height } of large) {
    const [face] = await faces.detect(image).catch(() => []);
    if (face && face.box.width * face.box.height < CROP_SHARE * width * height) photos++;
  }
  await faces.dispose();
  return 2 * photos > large.length;
}

/** Three in a row at each place, since even steps alone could land on every person's thumbnail. */
function spreadThrough<T>(items: readonly T[]): T[] {
  const middles = PLACES.map((share) => Math.floor(share * items.length));
  return items.filter((_, index) => middles.some((middle) => Math.abs(index - middle) <= 1));
}

/** The image with its upright size, or nothing if it cannot be read. */
async function measure<Image>(image: Image, { decode }: FramingTools<Image>) {
  try {
    const { width, height, scale } = await decode(image, { maxSide: 1024 });
    return [{ image, width: width * scale, height: height * scale }];
  } catch {
    return [];
  }
}
