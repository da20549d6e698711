// What a recognizer's calls give.
import type { Wasm } from "../generated/faces.js";
import type { RawImage } from "../input/index.js";

/** `landmarks` is there if the option of that name asked for it. */
export type Detection = Wasm.Detection & { landmarks?: Wasm.Point[] };

/** `image` is the 112x112 RGB crop, upright and with the eyes in fixed places. */
export type AlignedFace = Detection & { image: RawImage };

export type DescribedFace = Detection & {
  /** Of unit length. Those of one model are compared by `1 - dot`. */
  descriptor: Float32Array;
  /** All that a decision needs, as a string to keep. It is biometric data. */
  template: string;
  /** The aligned crop, if the recognizer keeps pictures or trains on them. */
  picture?: RawImage;
};

export type IdentifiedFace = Detection & Wasm.Identity;

/** A sample that was enrolled from an image also has the fields of its detection. */
export type Enrolled = Omit<Wasm.Enrolled, "samples"> & { samples: (Wasm.SampleReport & Partial<Wasm.Detection>)[] };

export interface Person {
  /** It outlives a rename. */
  id: string;
  name: string;
  samples: number;
  /** What `setData` was given, or `null`. */
  data: unknown;
}

export interface Sample {
  id: string;
  /** `null` for a sample from a gallery of format 1. */
  quality: Wasm.Quality | null;
  /** The aligned crop, under `keepPictures`. */
  picture?: RawImage;
}
