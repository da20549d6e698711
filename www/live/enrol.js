// The enrolment form. It takes its samples from the photo on the stage, or else from the camera.
import { enrolWithCare } from "../people/doubts.js";
import * as roster from "../people/roster.js";
import { byId, isRepeatClick } from "../ui/dom.js";
import { clearProblem, tell } from "../ui/notices.js";
import * as camera from "./camera.js";
import { takePictures } from "./guide.js";
import * as photos from "./photos.js";
import { clearFaces } from "./results.js";
import * as stage from "./stage.js";

/** @import { Source } from "../people/doubts.js" */

const nameField = byId("name", HTMLInputElement);
const allPhotos = byId("all-photos", HTMLInputElement);
const button = byId("enrol-button", HTMLButtonElement);
const cancel = byId("cancel-enrolment");

let isFilming = false;
/** @type {Promise<unknown>} The last of the enrolments that were asked for. */
let queue = Promise.resolve();

export const isEnrolling = () => isFilming;

/** Says where the samples will come from. */
export function describeSource() {
  const { length } = photos.allFiles();
  byId("all-photos-choice").hidden = length < 2;
  byId("enrol-hint").textContent = length
    ? "Enrols the face in this photo. In a group, pick one from the list first."
    : "The camera takes five pictures by itself, and tells you how to move.";
}

/** @returns {Promise<Source>} */
async function fromPhotos() {
  if (allPhotos.checked) return { images: photos.allFiles() };
  const { file, face } = await photos.chosenFace();
  if (!face) throw new Error(`No face was found in ${file.name}. Choose another photo.`);
  return { images: [file], face };
}

/**
 * @param {() => void} resume Gives the stage back to recognition.
 * @returns {Promise<Source>}
 */
async function fromCamera(resume) {
  isFilming = true;
  /** @type {AbortSignal | undefined} */
  let signal;
  try {
    // A recognizer that finishes loading takes the stage, so it must be there first.
    await Promise.all([roster.recognizer(), camera.ensureOn()]);
    signal = stage.takeStage();
    clearFaces("Enrolling…");
    stage.reveal();
    cancel.hidden = false;
    return { images: await takePictures(signal) };
  } catch (error) {
    // Stopping the camera also fails the call that was under way.
    signal?.throwIfAborted();
    throw error;
  } finally {
    [isFilming, cancel.hidden] = [false, true];
    if (!signal?.aborted) resume();
  }
}

/** @param {() => void} resume */
async function enrol(resume) {
  const name = nameField.value.trim().normalize();
  if (!name) throw new Error("Type a name first.");
  if (isFilming) return tell("The camera is taking pictures already. Wait for it, or press Cancel.");
  clearProblem();
  // The face is the one that is picked now, however long the enrolments before it take.
  const taking = photos.allFiles().length > 0 ? fromPhotos() : fromCamera(resume);
  const turn = Promise.allSettled([taking, queue]).then(async () => enrolWithCare(name, await taking));
  queue = turn;
  button.setAttribute("aria-busy", "true");
  const isEnrolled = await turn.finally(() => queue === turn && button.removeAttribute("aria-busy"));
  if (isEnrolled && nameField.value.trim().normalize() === name) [nameField.value, allPhotos.checked] = ["", false];
}

/** @param {() => void} resume */
export function startEnrolment(resume) {
  button.addEventListener("click", (event) => isRepeatClick(event) && event.preventDefault());
  cancel.addEventListener("click", resume);
  photos.events.addEventListener("set", () => Object.assign(allPhotos, { checked: false }));
  byId("enrol").addEventListener("submit", (event) => {
    event.preventDefault();
    enrol(resume);
  });
}
