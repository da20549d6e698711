// Guided enrolment: the library takes the samples, and the stage shows its prompts.
import { recognizer } from "../people/roster.js";
import { drawBoxes, showPrompt, video } from "./stage.js";

/**
 * Resolves with each sample's aligned picture, which every method can enrol.
 * @param {AbortSignal} signal
 */
export async function takePictures(signal) {
  const samples = await (await recognizer()).guide(video, {
    signal,
    onFrame: (box) => drawBoxes(box ? [{ box, label: "", kind: "known" }] : []),
    onPrompt({ ask, text, done, total }) {
      const turn = ask === "slightly-left" ? "left" : ask === "slightly-right" ? "right" : undefined;
      showPrompt(text, { done, total, turn });
    },
  });
  showPrompt("Saving…", { done: samples.length, total: samples.length });
  return samples.map(({ picture }) => picture);
}
