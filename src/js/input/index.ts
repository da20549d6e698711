export type { Captured, ImageInput, Live, RawImage } from "../pixels/captured.js";
export { recycle } from "../pixels/spare.js";
export type { InputBindings, Pixels } from "../pixels/types.js";
export { Backlog } from "./backlog.js";
export { capture } from "./capture.js";
export { toPixels } from "./pixels.js";
