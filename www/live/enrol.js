// The enrolment form. It takes its samples from the photo on the stage, or else from the camera.
import * as roster from "../people/roster.js";
import { byId, counted } from "../ui/dom.js";
import { clearProblem, hasCode, tell, warn } from "../ui/notices.js";
import * as camera from "./camera.js";
import { takePictures } from "./guide.js";
import * as photos from "./photos.js";
import { clearFaces } from "./results.js";
import * as stage from "./stage.js";

const nameField = byId("name", HTMLInputElement);
const allPhotos = byId("all-photos", HTMLInputElement);
const button = byId("enrol-button", HTMLButtonElement);

let isBusy = false;

export const isEnrolling = () => isBusy;

/** Says where the samples will come from. */
export function describeSource() {
  const { length } = photos.allFiles();
  byId("all-photos-choice").hidden = length < 2;
  byId("enrol-hint").textContent = length
    ? "Enrols the face in this photo. In a group, pick one from the list first."
    : "The camera takes five pictures by itself, and tells you how to move.";
}

/** @param {import("ownface").Enrolled} report */
function announce({ name, added, total, samples }) {
  const done = added
    ? `Enrolled ${name}, who now has ${counted(total, "sample")}.`
    : `${name} has this sample already.`;
  const namesake = samples.find(({ enrolledAs }) => enrolledAs !== null)?.enrolledAs;
  if (namesake) warn(`${done} This face also matches ${namesake}, so the two will be hard to tell apart.`);
  else if (samples.some(({ unlikeTheRest }) => unlikeTheRest)) warn(`${done} They may not all show one person.`);
  else tell(done);
}

async function fromPhotos() {
  if (allPhotos.checked && photos.allFiles().length > 1) return { images: photos.allFiles(), options: {} };
  const subject = await photos.chosenFace();
  if (!subject?.options.face) throw new Error("No face was found in this photo. Choose another.");
  return { images: [subject.file], options: { ...subject.options } };
}

/** @param {() => void} cancel */
async function fromCamera(cancel) {
  // A recognizer that finishes loading takes the stage, so it must be there first.
  await Promise.all([roster.recognizer(), camera.ensureOn()]);
  const signal = stage.takeStage();
  clearFaces("Enrolling…");
  stage.reveal();
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    cancel();
  };
  Object.assign(button, { textContent: "Cancel", className: "", onclick });
  try {
    return { images: await takePictures(signal), options: { face: /** @type {const} */ ("aligned") } };
  } catch (error) {
    // Stopping the camera also fails the call that was under way.
    signal.throwIfAborted();
    throw error;
  } finally {
    Object.assign(button, { textContent: "Enrol", className: "primary", onclick: null });
  }
}

/** @param {() => void} resume Gives the stage back to recognition. */
async function enrol(resume) {
  const name = nameField.value.trim();
  if (!name) throw new Error("Type a name first.");
  clearProblem();
  const usesCamera = photos.allFiles().length === 0;
  try {
    const samples = await (usesCamera ? fromCamera(resume) : fromPhotos());
    button.setAttribute("aria-busy", "true");
    (await roster.enrol({ name, ...samples })).forEach(announce);
    if (nameField.value.trim() === name) nameField.value = "";
    allPhotos.checked = false;
  } catch (error) {
    if (hasCode(error, "mixed-people")) {
      return warn(`This would put more than one person under the name ${name}, so nothing was enrolled.`);
    }
    if (hasCode(error, "no-face") && !allPhotos.checked) {
      return warn("That face is turned too far, or too faint, to be recognised. Choose another.");
    }
    if (!hasCode(error, "multiple-faces") && !hasCode(error, "no-face")) throw error;
    warn("Not every photo shows exactly one face, so none was enrolled. Enrol them one at a time.");
  } finally {
    button.removeAttribute("aria-busy");
    if (usesCamera) resume();
  }
}

/** @param {() => void} resume */
export function startEnrolment(resume) {
  byId("enrol").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    await enrol(resume).finally(() => {
      isBusy = false;
    });
  });
}
