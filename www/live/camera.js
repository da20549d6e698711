// Turns the camera on and off.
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
/** @type {Promise<void> | undefined} */
let starting;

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
function start(deviceId) {
  const started = open(deviceId).finally(() => {
    if (starting === started) starting = undefined;
  });
  starting = started;
  return started;
}

/** Waits for a camera that is starting, rather than start it a second time. */
export const ensureOn = async () => isOn() || (starting ?? start());

/** @param {string} [deviceId] */
async function open(deviceId) {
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

export function startCameraButtons() {
  button.addEventListener("click", () => (isOn() ? stop() : start()));
  nextButton.addEventListener("click", startNext);
}
