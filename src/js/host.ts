// The platform's types, for the published declarations, in which the build imports them from here.
// One that an app lacks, such as `HTMLVideoElement` on a server or in a worker, is `never`.

type Host<Name extends string, Otherwise = never> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : Otherwise;

export type AbortSignal = Host<"AbortSignal">;
export type Blob = Host<"Blob">;
export type BufferSource = ArrayBufferView | ArrayBuffer;
/** Node has the class, but some releases of its types do not declare it as a global. */
export type CryptoKey = Host<"CryptoKey", { readonly type: string; readonly extractable: boolean }>;
export type FileList = Host<"FileList">;
export type HTMLCanvasElement = Host<"HTMLCanvasElement">;
export type HTMLImageElement = Host<"HTMLImageElement">;
export type HTMLVideoElement = Host<"HTMLVideoElement">;
export type ImageBitmap = Host<"ImageBitmap">;
export type MediaStream = Host<"MediaStream">;
export type OffscreenCanvas = Host<"OffscreenCanvas">;
export type SubtleCrypto = Host<"SubtleCrypto">;
export type URL = Host<"URL">;
export type VideoFrame = Host<"VideoFrame">;
