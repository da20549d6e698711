import type { Wasm } from "../generated/faces.js";

/** What to put right, in English. */
export const GUIDANCE: Record<Wasm.Guidance, string> = {
  "show-face": "Show your whole face to the camera",
  "one-face": "Only one person, please",
  "come-closer": "Come closer",
  "more-light": "Find more light",
  "less-light": "Move out of the bright light",
  "face-the-light": "Face the light",
  "hold-still": "Hold still",
  "look-straight": "Look straight at the camera",
  "open-eyes": "Open your eyes",
  "close-mouth": "Close your mouth, without smiling",
  "uncover-face": "Show your face as you did at first",
};
