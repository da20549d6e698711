// Turns the camera on and off, and paces work by its frames.
import { openCamera } from "ownface";
import { byId, latestOnly } from "../ui/dom.js";
import { clearProblem, warn } from "../ui/notices.js";
import * as stage from "./stage.js";

/** Fires `change` when the camera has started or stopped. */
export const events = new EventTarget();

const button = byId("camera");
const nextButton = byId("next-camera");
const nextOpening = latestOnly();

/** @type {MediaStreamTrack | undefined} */
let track;

export const isOn = () => track !== undefined;

const allCameras = async () =>
  (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");

export function stop() {
  nextOpening();
  button.textContent = "Start camera";
  button.classList.add("primary");
  nextButton.hidden = true;
  if (!track) return;
  track = undefined;
  stage.show("nothing");
  events.dispatchEvent(new Event("change"));
}

/**
 * A refusal's message says whether the camera is forbidden, missing or busy, or the page insecure.
 * @param {string} [deviceId]
 */
export async function start(deviceId) {
  stop();
  clearProblem();
  const signal = nextOpening();
  button.textContent = "Starting…";
  try {
    [track] = (await openCamera(stage.video, { deviceId, signal })).stream.getVideoTracks();
  } finally {
    if (!signal.aborted) button.textContent = track ? "Stop camera" : "Start camera";
  }
  track?.addEventListener("ended", () => {
    stop();
    warn("The camera was disconnected or taken away. Start it again, or use a photo.");
  });
  button.classList.remove("primary");
  stage.show("video", track?.getSettings().facingMode !== "environment");
  events.dispatchEvent(new Event("change"));
  allCameras().then((cameras) => nextButton.toggleAttribute("hidden", !track || cameras.length < 2));
}

async function startNext() {
  const cameras = await allCameras();
  const place = cameras.findIndex(({ deviceId }) => deviceId === track?.getSettings().deviceId);
  await start(cameras[(place + 1) % cameras.length]?.deviceId);
}

/** @param {AbortSignal} signal */
const nextFrame = (signal) =>
  new Promise((resolve) => {
    const done = () => resolve(signal.removeEventListener("abort", done));
    signal.addEventListener("abort", done);
    if ("requestVideoFrameCallback" in stage.video) stage.video.requestVideoFrameCallback(done);
    else requestAnimationFrame(done);
  });

/**
 * Yields once for each new frame, but only when the loop's body has finished with the last. So one
 * frame is in flight, and a slow device skips frames and does not fall behind.
 * @param {AbortSignal} signal
 */
export async function* frames(signal) {
  for (;;) {
    signal.throwIfAborted();
    // Asked for first, so that a frame which comes during the work is taken up without delay.
    const next = nextFrame(signal);
    yield stage.video;
    await next;
  }
}

export function startCameraButtons() {
  button.addEventListener("click", () => (isOn() ? stop() : start()));
  nextButton.addEventListener("click", startNext);
}
