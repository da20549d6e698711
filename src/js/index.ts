// `ownface`: whole photos and camera frames.
import { prefersWorker } from "#platform/threads";
import { Channel } from "./channel/channel.js";
import { OwnfaceError, toOwnfaceError } from "./error.js";
import { locateFiles } from "./faces/files.js";
import { checkWorkers, engineSource, helpersFor } from "./faces/helpers.js";
import { captureSettings, type RecognizerOptions } from "./faces/options.js";
import { openGallery, Recognizer } from "./faces/recognizer.js";
import type { Wasm } from "./generated/faces.js";
import { splitOptions } from "./run-options.js";
import { Lockout } from "./unlock/lockout.js";

export { type Camera, type CameraOptions, openCamera } from "./camera.js";
export { type ErrorCode, OwnfaceError } from "./error.js";
export type { ModelOptions } from "./faces/options.js";
export type { DescribeAllOptions, EnrollOptions, GroupOptions, ImportOptions, Outcome } from "./faces/recognizer.js";
export type {
  AlignedFace,
  DescribedFace,
  Detection,
  Enrolled,
  IdentifiedFace,
  Person,
  Sample,
} from "./faces/results.js";
export type { CallOptions, FaceChoice, FaceData, FaceInput, ListOptions, SubjectOptions } from "./faces/shots.js";
export type { ImageInput, RawImage } from "./input/index.js";
export type { Progress } from "./progress.js";
export { eraseStore, forgetInStore, repairStore } from "./storage/manage.js";
export type { Secret } from "./storage/sealed-file.js";
export type { Challenge, UnlockOptions, UnlockPrompt, UnlockResult } from "./unlock/unlock.js";
export type { FrameSource } from "./video/frames.js";
export type { GuideOptions, GuidePrompt } from "./video/guide.js";
export type { Track, Watch, WatchOptions } from "./video/watch.js";
export type { Recognizer, RecognizerOptions };
export type Method = Wasm.RecognizerMethod;
export type Verdict = Wasm.Verdict;
export type Identity = Wasm.Identity;
export type FacePlace = Wasm.FacePlace;
export type Curve = Wasm.Curve;

/** Loads the models, and any saved or stored gallery. */
export async function createRecognizer(options: RecognizerOptions = {}): Promise<Recognizer> {
  const [{ assets, worker, onProgress, signal }, rest] = splitOptions(options);
  const { gallery, passphrase, key, store, model, detector, workers, ...settings } = rest;
  checkWorkers(workers);
  if (gallery === undefined && store !== undefined && (passphrase ?? key) !== undefined) {
    const message =
      "A passphrase or key opens a `gallery`, and does not lock a `store`, which has a key of its own. Leave it out, or use `save`.";
    throw new OwnfaceError("bad-option", message);
  }
  const files = locateFiles(assets);
  const setup = { files, store, ...captureSettings(model, detector, settings) };
  const channel = new Channel(engineSource(files), worker ?? prefersWorker(files["faces-worker.js"]));
  const args = async () =>
    [
      { ...setup, gallery: gallery === undefined ? undefined : await openGallery(gallery, { passphrase, key }) },
    ] as const;
  try {
    const { header, ...about } = await channel.until(signal, () => channel.call("open", args(), onProgress));
    const helpers = () => helpersFor({ ...setup, store: undefined, gallery: header }, worker, workers);
    return new Recognizer(channel, about, { lockout: new Lockout(store), helpers, onProgress });
  } catch (error) {
    channel.close(toOwnfaceError(error));
    throw error;
  }
}
