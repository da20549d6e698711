// The Unlock card. The challenges, the checks and the wait after failures are all ownface's.
import { USUAL } from "../people/methods.js";
import * as roster from "../people/roster.js";
import { falseMatchRate } from "../people/settings.js";
import { openStore, withCopy } from "../people/stores.js";
import { byId, el, isRepeatClick } from "../ui/dom.js";
import { clearProblem } from "../ui/notices.js";
import * as camera from "./camera.js";
import { holdUpPhoto } from "./held-photo.js";
import { isChecking, keepWaitsOf, showLock, showOutcome } from "./lock.js";
import * as photos from "./photos.js";
import * as stage from "./stage.js";

/** @import { Challenge, UnlockOptions } from "ownface" */

/** A photo will never follow a prompt, so it is not given long. */
const PHOTO_TIMEOUT_MS = 8000;

const form = byId("unlock-form", HTMLFormElement);
const who = byId("unlock-name", HTMLSelectElement);
const button = byId("unlock-button", HTMLButtonElement);

const lock = () => showLock("locked", who.length ? "Press Unlock to start." : "Enrol someone under Recognise first.");

function listNames() {
  const [names, chosen] = [roster.people().map(({ name }) => name), who.value];
  who.replaceChildren(...names.map((name) => el("option", { value: name, selected: name === chosen }, name)));
  for (const control of [who, button, byId("spoof")]) control.toggleAttribute("disabled", names.length === 0);
  keepWaitsOf(names);
  if (!isChecking()) lock();
}

/** The method of the store that has the chosen person. The one that is chosen has no say, so it gives no fresh tries. */
const ownMethod = () => roster.people().find(({ name }) => name === who.value)?.samples[0]?.method ?? USUAL;

function chosenChallenges() {
  const challenges = /** @type {Challenge[]} */ (new FormData(form).getAll("challenge"));
  if (challenges.length === 0) throw new Error("Tick at least one prompt that you can follow.");
  return challenges;
}

/**
 * @param {import("ownface").Recognizer} faces
 * @param {UnlockOptions} options
 */
async function attempt(faces, options) {
  const name = who.value;
  showLock("checking", "Follow the prompts on the picture.");
  stage.reveal();
  try {
    const result = await faces.unlock(name, stage.video, {
      ...options,
      falseMatchRate: falseMatchRate(),
      onPrompt({ ask, text, done, total }) {
        const turn = ask === "turn-left" ? "left" : ask === "turn-right" ? "right" : undefined;
        if (!options.signal?.aborted) stage.showPrompt(text, { done, total, turn });
      },
    });
    showOutcome(name, result);
  } catch (error) {
    lock();
    options.signal?.throwIfAborted();
    throw error;
  }
}

async function withCamera() {
  const challenges = chosenChallenges();
  await camera.ensureOn();
  await attempt(await openStore(ownMethod()), { challenges, signal: stage.takeStage() });
}

/** Shows that even the right person's photo does not unlock. The trial runs on a copy, so it counts against nobody. */
async function withPhoto() {
  const challenges = chosenChallenges();
  const signal = stage.takeStage();
  const file = await photos.display(signal);
  const found = await (await roster.recognizer()).identify(file, { falseMatchRate: falseMatchRate() });
  const face = found.find(({ name }) => name === who.value) ?? found.find(({ name }) => name !== null) ?? found[0];
  if (!face) throw new Error("No face was found in this photo. Choose another.");
  who.value = face.name ?? who.value;
  signal.throwIfAborted();
  await holdUpPhoto(face.box, signal);
  await withCopy(ownMethod(), (copy) => attempt(copy, { challenges, signal, timeout: PHOTO_TIMEOUT_MS }));
}

/** @param {() => void} resume Ends an attempt, and gives the stage back. */
export function startUnlock(resume) {
  /** @type {Promise<void> | undefined} */
  let running;
  const finish = () => {
    running = undefined;
    resume();
  };
  /** @param {() => Promise<void>} run */
  const toggle = (run) => async (/** @type {Event} */ event) => {
    event.preventDefault();
    clearProblem();
    if (isChecking()) return resume();
    running ??= run().finally(finish);
    await running;
  };
  button.addEventListener("click", (event) => isRepeatClick(event) && event.preventDefault());
  form.addEventListener("submit", toggle(withCamera));
  byId("spoof").addEventListener("click", toggle(withPhoto));
  who.addEventListener("change", () => (isChecking() ? resume() : lock()));
  roster.events.addEventListener("people", listNames);
}
