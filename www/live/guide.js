// Guided enrolment: takes a few good, varied frames by itself, and says what to change.
import { CLOSE_UP } from "../people/methods.js";
import { recognizer } from "../people/roster.js";
import { frames } from "./camera.js";
import { drawBoxes, showPrompt } from "./stage.js";

/** @import { Detection } from "ownface" */
/** @typedef {Detection["pose"]} Pose */

/** Someone who cannot move as asked is taken as they are after this long. */
const PATIENCE_MS = 2500;
const PAUSE_MS = 600;
/** Lenient, because it only has to notice that somebody else has stepped in. */
const SAME_PERSON = { ...CLOSE_UP, falseMatchRate: 0.01 };

/** @type {{ text: string, turn?: "left" | "right", isMet: (pose: Pose, first: Pose) => boolean }[]} */
const STEPS = [
  { text: "Look at the camera", isMet: ({ yaw }) => Math.abs(yaw) < 12 },
  { text: "Turn a little to your left", turn: "left", isMet: ({ yaw }, first) => yaw > first.yaw + 8 },
  { text: "Turn a little to your right", turn: "right", isMet: ({ yaw }, first) => yaw < first.yaw - 8 },
  { text: "Lift your chin a little", isMet: ({ pitch }, first) => pitch > first.pitch + 6 },
  { text: "Look at the camera and smile", isMet: () => false },
];

/** @type {Record<Detection["quality"]["flaws"][number], string>} */
const ADVICE = {
  "cut-off": "Move to the middle",
  "too-small": "Come closer",
  "too-dark": "Find more light",
  "too-bright": "Move out of the bright light",
  turned: "Turn back towards the camera",
  blurred: "Hold still",
  "half-lit": "Face the light",
};

/**
 * @param {Detection[]} faces
 * @param {boolean} hasWaited Some cameras are never sharp, and some rooms have one window, so those flaws pass in the end.
 */
function adviceFor([face, other], hasWaited) {
  if (!face) return "Show your face to the camera";
  if (other) return "Only one person, please";
  const flaw = face.quality.flaws.find((flaw) => !(hasWaited && ["blurred", "half-lit"].includes(flaw)));
  return flaw && ADVICE[flaw];
}

/**
 * Resolves with one still for each step.
 * @param {AbortSignal} signal
 */
export async function takeStills(signal) {
  /** @type {{ still: ImageBitmap, pose: Pose }[]} */
  const taken = [];
  let stepStart = performance.now();
  for await (const video of frames(signal)) {
    const step = STEPS[taken.length];
    if (!step) break;
    // What is judged must be what is enrolled, and the video moves on meanwhile.
    const still = await createImageBitmap(video);
    const faces = await recognizer();
    const found = await faces.detect(still, CLOSE_UP);
    const [[face], [first], waited] = [found, taken, performance.now() - stepStart];
    let advice = adviceFor(found, waited > PATIENCE_MS);
    const isPosed = face && (waited > PATIENCE_MS || step.isMet(face.pose, first?.pose ?? face.pose));
    const isDue = !advice && isPosed && waited > PAUSE_MS;
    if (isDue && first && !(await faces.compare(first.still, still, SAME_PERSON)).match) {
      advice = "Look at the camera as you did at first";
    }
    signal.throwIfAborted();

    drawBoxes(found.map(({ box }) => ({ box, label: "", kind: advice ? "stranger" : "known" })));
    showPrompt(advice ?? step.text, { done: taken.length, total: STEPS.length, turn: advice ? undefined : step.turn });
    if (isDue && !advice) {
      taken.push({ still, pose: face.pose });
      stepStart = performance.now();
    } else {
      still.close();
    }
  }
  showPrompt("Saving…", { done: STEPS.length, total: STEPS.length });
  return taken.map(({ still }) => still);
}
