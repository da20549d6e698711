// Joins the camera, the photos and the stage, for the Recognise and Unlock views.
import * as roster from "../people/roster.js";
import { onRateChange } from "../people/settings.js";
import { byId, onFiles } from "../ui/dom.js";
import { onDrop } from "../ui/drop.js";
import { onRetry } from "../ui/notices.js";
import { currentView, isLiveView, onViewChange } from "../ui/views.js";
import * as camera from "./camera.js";
import { describeSource, isEnrolling, startEnrolment } from "./enrol.js";
import * as photos from "./photos.js";
import { clearFaces } from "./results.js";
import { startSamples } from "./samples.js";
import * as stage from "./stage.js";
import { startUnlock } from "./unlock.js";
import { watch } from "./watch.js";

const hasPhotos = () => photos.allFiles().length > 0;

/** Ends what the stage was doing, and returns it to what suits the view and the source. */
async function resume() {
  const signal = stage.takeStage();
  const view = currentView();
  describeSource();
  byId("spoof").hidden = !hasPhotos();
  if (hasPhotos() && isLiveView()) return view === "recognise" ? photos.recognise(signal) : photos.display(signal);
  clearFaces();
  if (camera.isOn() && view === "recognise") await watch(signal);
}

function startPhotoInputs() {
  onFiles("choose-photos", "photo-files", photos.use);
  // Hidden files come along when a folder is dropped.
  onDrop(isLiveView, (dropped) =>
    photos.use(dropped.map(({ file }) => file).filter(({ name }) => !name.startsWith("."))),
  );
  document.addEventListener("paste", ({ clipboardData }) => {
    if (isLiveView() && clipboardData?.files.length) photos.use([...clipboardData.files]);
  });
}

export function startLive() {
  camera.events.addEventListener("change", () => {
    if (camera.isOn()) photos.clear();
    resume();
  });
  photos.events.addEventListener("change", () => {
    camera.stop();
    resume();
  });
  onViewChange(() => {
    if (!isLiveView()) camera.stop();
    resume();
  });
  // A watch follows changes to the people by itself. A photo has to be searched again.
  const isRecognising = () => currentView() === "recognise";
  roster.events.addEventListener("people", () => hasPhotos() && isRecognising() && resume());
  onRateChange(() => isRecognising() && !isEnrolling() && resume());
  roster.events.addEventListener("method", () => camera.isOn() && isRecognising() && !isEnrolling() && resume());
  onRetry(resume);

  camera.startCameraButtons();
  startPhotoInputs();
  startSamples();
  startEnrolment(resume);
  startUnlock(resume);
  describeSource();
}
