import { openCamera } from "ownface";
import { faces } from "./anywhere.js";

const video = document.createElement("video");
export const stream: MediaStream = (await openCamera(video)).stream;
export const unlocked: boolean = (await faces.unlock("Ada", video)).unlocked;
await faces.enroll("Ada", [new Image(), document.createElement("canvas"), new ImageData(1, 1)]);
await faces.enroll("Ada", new DataTransfer().files);
