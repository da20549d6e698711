export { type Captured, capture, type ImageInput, type Live, type RawImage } from "./capture.js";
export { type InputBindings, type PixelOptions, type Pixels, toPixels } from "./pixels.js";
export { recycle } from "./spare.js";
