// Opens a camera into a <video>, the same way on every browser.
import { cancelled, describeError, type ErrorCode, OwnfaceError } from "./error.js";
import { tagOf } from "./pixels/captured.js";
import { expect, splitOptions } from "./run-options.js";

export interface CameraOptions {
  /** Default `user`, the camera that faces the user. */
  facingMode?: "user" | "environment";
  /** One camera of those from `navigator.mediaDevices.enumerateDevices()`. */
  deviceId?: string;
  /** The size to aim for. Default 640x480, which is plenty for one face. */
  width?: number;
  height?: number;
  /** Cancels the opening, or closes the camera once it is open. */
  signal?: AbortSignal;
}

export interface Camera {
  stream: MediaStream;
  /** Turns the camera and its light off, and empties the video. */
  stop(): void;
}

const FIRST_FRAME_MS = 10_000;

const DENIED = "The camera was refused. Allow it for this site in the browser's and the system's settings.";
const MISSING = "No such camera was found. Connect one, or use a photo.";
const BUSY = "The camera did not start. Close other apps and tabs that use it, and try again.";

/** By the name of the browser's error. */
const REFUSALS: Record<string, [ErrorCode, string]> = {
  NotAllowedError: ["camera-denied", DENIED],
  SecurityError: ["camera-denied", DENIED],
  NotFoundError: ["camera-missing", MISSING],
  OverconstrainedError: ["camera-missing", MISSING],
  NotReadableError: ["camera-busy", BUSY],
  AbortError: ["camera-busy", BUSY],
};

async function request({ facingMode = "user", deviceId, width = 640, height = 480 }: CameraOptions) {
  if (globalThis.isSecureContext === false) {
    const message = `A camera needs a secure page, and ${location.origin} is not one. Serve it over HTTPS or from localhost.`;
    throw new OwnfaceError("insecure-context", message);
  }
  if (!navigator.mediaDevices?.getUserMedia) {
    throw new OwnfaceError("unsupported", "This browser offers pages no camera. Use another, or a photo.");
  }
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode };
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: false, video: { ...which, width, height } });
  } catch (cause) {
    const fallback = [
      "unsupported",
      `The camera cannot be opened here (${describeError(cause)}). Use a photo.`,
    ] as const;
    const [code, message] = REFUSALS[(cause as Error).name] ?? fallback;
    throw new OwnfaceError(code, message, { cause });
  }
}

/** Plays a stream, and resolves once there is a frame to read. */
async function show(video: HTMLVideoElement, stream: MediaStream): Promise<void> {
  // iOS shows a black picture unless the video is inline and muted.
  Object.assign(video, { playsInline: true, muted: true, autoplay: true, srcObject: stream });
  let timer: ReturnType<typeof setTimeout> | undefined;
  const silence = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, FIRST_FRAME_MS, new Error(`no frame came in ${FIRST_FRAME_MS / 1000} s`));
  });
  const sized = new Promise((resolve) => video.addEventListener("loadeddata", resolve, { once: true }));
  try {
    await Promise.race([Promise.all([video.play(), sized]), silence]);
  } catch (cause) {
    throw new OwnfaceError("camera-busy", BUSY, { cause });
  } finally {
    clearTimeout(timer);
  }
}

/** Starts a camera in `video`, and resolves when it has a frame. The picture is not mirrored. */
export async function openCamera(video: HTMLVideoElement, options: CameraOptions = {}): Promise<Camera> {
  expect(tagOf(video) === "HTMLVideoElement", "The first argument", video, "a <video>");
  const [{ signal }, settings] = splitOptions(options);
  if (signal?.aborted) throw cancelled(signal.reason);

  const open = async (): Promise<Camera> => {
    const stream = await request(settings);
    const stop = () => {
      signal?.removeEventListener("abort", stop);
      for (const track of stream.getTracks()) track.stop();
      if (video.srcObject === stream) video.srcObject = null;
    };
    signal?.addEventListener("abort", stop);
    try {
      // The user may answer the browser's question long after the call was cancelled.
      if (signal?.aborted) throw cancelled(signal.reason);
      await show(video, stream);
      return { stream, stop };
    } catch (error) {
      stop();
      throw error;
    }
  };
  return new Promise((resolve, reject) => {
    signal?.addEventListener("abort", () => reject(cancelled(signal.reason)), { once: true });
    open().then(resolve, reject);
  });
}
