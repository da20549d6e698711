import { movable } from "../../channel/transfer.js";
import { describeError, OwnfaceError } from "../../error.js";
import { type Captured, type ImageInput, type Live, tagOf } from "../../pixels/captured.js";

/** Colour profiles are ignored, as they are in a file. */
export const AS_STORED: ImageBitmapOptions = { colorSpaceConversion: "none" };

const sources = new WeakMap<HTMLVideoElement, number>();
let sourceCount = 0;

function unreadable(what: string, cause: unknown): never {
  const fix = /SecurityError|DataCloneError/.test((cause as Error).name)
    ? 'It comes from another origin: serve it with CORS and set crossOrigin = "anonymous" before loading it.'
    : "Check that it has loaded, has a size and has not been closed.";
  const reason = describeError(cause).replace(/\.$/, "");
  throw new OwnfaceError("bad-image", `The ${what} cannot be read (${reason}). ${fix}`, { cause });
}

async function captureBitmap(what: string, source: ImageBitmapSource, live?: Live): Promise<Captured> {
  try {
    const bitmap = await createImageBitmap(source, AS_STORED);
    // Moving a bitmap costs nothing, and fails here, with its cause known, if its origin is foreign.
    const picture = globalThis.structuredClone?.(bitmap, { transfer: [bitmap] }) ?? bitmap;
    return { kind: "picture", picture: movable(picture), live };
  } catch (cause) {
    unreadable(what, cause);
  }
}

function captureVideo(video: HTMLVideoElement): Captured | Promise<Captured> {
  if (video.readyState < video.HAVE_CURRENT_DATA || !video.videoWidth) {
    throw new OwnfaceError(
      "bad-image",
      `The video has no frame yet (${video.videoWidth}x${video.videoHeight}). Await video.play() first, or use openCamera().`,
    );
  }
  const source = sources.get(video) ?? ++sourceCount;
  sources.set(video, source);
  const live = { source, time: video.currentTime * 1000 };
  try {
    // This refers to the decoder's own frame and copies nothing.
    if (framesCanTurn()) return { kind: "picture", picture: movable(new VideoFrame(video, { timestamp: 0 })), live };
  } catch {
    // Drawing works wherever a video plays, and says why if it fails too.
  }
  return captureBitmap("video", drawn(video), live);
}

/** Elsewhere, a frame or a bitmap of a video loses a phone's rotation and the shape of its pixels. */
const framesCanTurn = () => "rotation" in (globalThis.VideoFrame?.prototype ?? {});

/** A video's frame as it is shown. */
function drawn(video: HTMLVideoElement): OffscreenCanvas {
  const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
  canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas;
}

function captureFrame(frame: VideoFrame): Captured {
  try {
    return { kind: "picture", picture: movable(frame.clone()), live: { source: 0, time: frame.timestamp / 1000 } };
  } catch (cause) {
    unreadable("VideoFrame", cause);
  }
}

async function captureElement(image: HTMLImageElement): Promise<Captured> {
  if (!image.complete) await image.decode().catch((cause) => unreadable("<img>", cause));
  return captureBitmap("<img>", image);
}

/** Elements, canvases, bitmaps and frames. */
export function captureOnPlatform(image: ImageInput): Captured | Promise<Captured> | undefined {
  switch (tagOf(image)) {
    case "HTMLVideoElement":
      return captureVideo(image as HTMLVideoElement);
    case "VideoFrame":
      return captureFrame(image as VideoFrame);
    case "HTMLImageElement":
      return captureElement(image as HTMLImageElement);
    case "HTMLCanvasElement":
    case "OffscreenCanvas":
      return captureBitmap("canvas", image as OffscreenCanvas);
    case "ImageBitmap":
      return captureBitmap("ImageBitmap", image as ImageBitmap);
    case "String":
    case "URL":
      throw new OwnfaceError("bad-image", "A path or URL is not an image in a browser. Fetch it and pass the Blob.");
    default:
      return undefined;
  }
}
