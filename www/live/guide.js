// Guided enrolment: the library takes the samples, and the stage shows its prompts.
import { mainRecognizer } from "../people/roster.js";
import { drawBoxes, showPrompt, video } from "./stage.js";

/** @param {AbortSignal} signal */
export async function takePictures(signal) {
  return (await mainRecognizer()).guide(video, {
    signal,
    onFrame: (box) => drawBoxes(box ? [{ box, label: "", kind: "known" }] : []),
    onPrompt({ ask, text, done, total }) {
      const turn = ask === "slightly-left" ? "left" : ask === "slightly-right" ? "right" : undefined;
      showPrompt(text, { done, total, turn });
    },
  });
}
