// What a call is about: its images or described faces, each held with the call's options for it.
import { naming, OwnfaceError } from "../error.js";
import type { Wasm } from "../generated/faces.js";
import { type Captured, capture, type ImageInput, type RawImage } from "../input/index.js";
import { copyBytes, expect, withoutUndefined } from "../run-options.js";

/** A result of `describe`, or just its `template`. */
export interface FaceData {
  template: string;
  picture?: RawImage;
}

/** An image, or a face that is described already. */
export type FaceInput = ImageInput | FaceData;

/** The face to use among several: by a rule, or one of the results of `detect`, or its box. "aligned" is for a crop from `align`. */
export type FaceChoice = "largest" | "central" | "aligned" | Wasm.BoundingBox | { box: Wasm.BoundingBox };

/** Options of one call, which replace the recognizer's. */
export type CallOptions = Pick<Wasm.RecognizerOptions, "falseMatchRate" | "minFace">;

/** Options of a call that lists an image's faces. */
export interface ListOptions extends CallOptions {
  /** Lists only this face. */
  face?: FaceChoice;
  /** Adds the 468 points of each face's mesh. */
  landmarks?: boolean;
}

/** Options of a call that needs one face from each image. */
export interface SubjectOptions extends CallOptions {
  /** The face to use. With several images, a rule for all, or a list with an entry, which may be `undefined`, for each. */
  face?: FaceChoice | (FaceChoice | undefined)[];
}

export type Query = CallOptions & { face?: string | { at: Wasm.BoundingBox } };

export interface HeldFace {
  kind: "described";
  template: string;
  picture: Uint8Array | undefined;
}

export type Shot<Source = Captured | HeldFace> = readonly [Source, Query];

export const isFaceData = (input: unknown): input is FaceData =>
  typeof input === "object" && input !== null && ("template" in input || "descriptor" in input);

/** Takes hold of every image before returning. */
export function shoot(inputs: FaceInput[], options: SubjectOptions): Shot[] | Promise<Shot[]> {
  const queries = queriesFor(inputs.length, options);
  if (inputs.every(isFaceData)) return queries.map((query, index) => [holdFace(inputs[index] as FaceData), query]);
  const withSource = async (query: Query, index: number): Promise<Shot> => {
    const input = inputs[index] as FaceInput;
    const hold = async () => (isFaceData(input) ? holdFace(input) : capture(input));
    return [await (inputs.length > 1 ? naming(`Image ${index}`, hold, index) : hold()), query];
  };
  return Promise.all(queries.map(withSource));
}

/** The same for one image whose faces are to be listed. */
export async function shootImage(image: ImageInput, options: ListOptions): Promise<[Shot<Captured>, boolean]> {
  const [landmarks, rest] = takeFlag(options, "landmarks");
  const [query = {}] = queriesFor(1, rest);
  return [[await capture(image), query], landmarks];
}

/** Parts an option that is true or false from the others. */
export function takeFlag<Options extends object, Name extends keyof Options & string>(options: Options, name: Name) {
  expect(typeof options === "object" && options !== null, "The options", options, "an object");
  const { [name]: flag = false, ...rest } = options;
  expect(typeof flag === "boolean", `\`${name}\``, flag, "true or false");
  return [flag as boolean, rest] as const;
}

function holdFace({ template, picture }: FaceData): HeldFace {
  if (typeof template !== "string") {
    const message = "A described face needs its `template`, which is a string. Pass what `describe` gave.";
    throw new OwnfaceError("bad-template", message);
  }
  return { kind: "described", template, picture: picture && copyBytes(picture.data as Uint8Array, "`picture.data`") };
}

function queriesFor(count: number, options: SubjectOptions): Query[] {
  expect(typeof options === "object" && options !== null, "The options", options, "an object");
  const { face, ...rest } = options;
  const query = withoutUndefined(rest);
  const isForAll = face === undefined || typeof face === "string";
  const choices = Array.isArray(face) ? face : Array(isForAll ? count : 1).fill(face);
  expect(choices.length === count, "`face`", face, `a list with one entry for each of the ${count} images`);
  return Array.from(choices, (choice) => (choice === undefined ? query : { ...query, face: toRule(choice) }));
}

function toRule(choice: FaceChoice): NonNullable<Query["face"]> {
  if (typeof choice === "string") {
    expect(
      ["largest", "central", "aligned"].includes(choice),
      "`face`",
      choice,
      '"largest", "central", "aligned", or a face or its box',
    );
    return choice;
  }
  const { x, y, width, height } = Object(Object(choice).box ?? choice);
  return { at: { x, y, width, height } };
}
