import type { Channel } from "../channel/channel.js";
import { movable } from "../channel/transfer.js";
import { naming, OwnfaceError } from "../error.js";
import type { Wasm } from "../generated/faces.js";
import { capture, type ImageInput, type RawImage } from "../input/index.js";
import type { OnProgress } from "../progress.js";
import { copyBytes } from "../run-options.js";
import { held, kindOf, type Secret, seal, unseal } from "../storage/sealed-file.js";
import type { FrameSource } from "../unlock/frames.js";
import type { Lockout } from "../unlock/lockout.js";
import { type UnlockOptions, type UnlockResult, unlock } from "../unlock/unlock.js";
import type { FacesEngine, Shot } from "./engine.js";
import { type CallOptions, canonicalName, type Query, queriesFor, type SubjectOptions } from "./options.js";

export type Detection = Wasm.Detection;
/** `image` is the 112x112 RGB crop, upright and with the eyes in fixed places. */
export type AlignedFace = Detection & { image: RawImage };
/** `descriptor` has unit length. Those of one model are compared by `1 - dot`. */
export type DescribedFace = Detection & { descriptor: Float32Array };
export type IdentifiedFace = Detection & Wasm.Identity;

/** Stops the worker of a recognizer that was dropped without `dispose`. */
const abandoned = new FinalizationRegistry<Channel<FacesEngine>>(end);

function end(channel: Channel<FacesEngine>): Promise<void> {
  return channel.end(new OwnfaceError("disposed", "This recognizer was disposed. Create another."));
}

/** Takes hold of every image before returning. */
function shoot(images: ImageInput[], options: SubjectOptions): Promise<Shot[]> {
  const withImage = async (query: Query, index: number) => {
    const hold = () => capture(images[index] as ImageInput);
    return [await (images.length > 1 ? naming(`Image ${index}`, hold) : hold()), query] as const;
  };
  return Promise.all(queriesFor(images.length, options).map(withImage));
}

const shootOne = (image: ImageInput, options: SubjectOptions) => shoot([image], options).then(([shot]) => shot as Shot);

/** From `createRecognizer`. Calls are answered in the order in which they were made. */
export class Recognizer {
  /** The method in use, which is the gallery's own unless one was asked for. */
  readonly method: Wasm.RecognizerMethod;
  /** The id of the weights and alignment. Descriptors of two ids cannot be compared. */
  readonly modelId: string;
  readonly #channel: Channel<FacesEngine>;
  readonly #lockout: Lockout;
  readonly #onProgress: OnProgress | undefined;

  /** @internal */
  constructor(
    channel: Channel<FacesEngine>,
    header: Wasm.Header,
    lockout: Lockout,
    onProgress: OnProgress | undefined,
  ) {
    this.method = header.method;
    this.modelId = header.model;
    this.#channel = channel;
    this.#lockout = lockout;
    this.#onProgress = onProgress;
    abandoned.register(this, channel);
  }

  /** Every face, largest first. */
  detect(image: ImageInput, options: CallOptions = {}): Promise<Detection[]> {
    return this.#find("detect", image, options);
  }

  /** Every face with its aligned crop, which `ownface/classic` accepts. */
  align(image: ImageInput, options: CallOptions = {}): Promise<AlignedFace[]> {
    return this.#find("align", image, options);
  }

  /** Every face with its descriptor. */
  describe(image: ImageInput, options: CallOptions = {}): Promise<DescribedFace[]> {
    return this.#find("describe", image, options);
  }

  /** Every face with its name, which is `null` for a stranger or when in doubt. */
  async identify(image: ImageInput, options: CallOptions = {}): Promise<IdentifiedFace[]> {
    const args = shootOne(image, options).then((shot) => [shot] as const);
    return this.#channel.call("identify", args) as Promise<IdentifiedFace[]>;
  }

  /** Adds one sample from each image, all or none. With `store`, they are on disk when it resolves. */
  async enroll(
    name: string,
    images: ImageInput | ImageInput[] | FileList,
    options: SubjectOptions = {},
  ): Promise<Wasm.Enrolled> {
    const person = canonicalName(name);
    const isList = Array.isArray(images) || (typeof FileList !== "undefined" && images instanceof FileList);
    const list = isList ? Array.from(images as ImageInput[]) : [images as ImageInput];
    const args = shoot(list, options).then((shots) => [person, shots] as const);
    return this.#channel.call("enroll", args, this.#onProgress);
  }

  /** Whether the image's one face is that of the person enrolled as `name`. */
  async verify(name: string, image: ImageInput, options: SubjectOptions = {}): Promise<Wasm.Verdict> {
    const person = canonicalName(name);
    const args = shootOne(image, options).then((shot) => [person, shot] as const);
    return this.#channel.call("verify", args);
  }

  /** Whether the faces of two images are one person's. */
  async compare(a: ImageInput, b: ImageInput, options: SubjectOptions = {}): Promise<Wasm.Verdict> {
    const args = shoot([a, b], options).then((shots) => [shots] as const);
    return this.#channel.call("compare", args);
  }

  /** Watches a video until `name` has matched and met some random challenges, or has failed to. */
  async unlock(name: string, video: FrameSource, options: UnlockOptions = {}): Promise<UnlockResult> {
    return unlock(this.#channel, this.#lockout, canonicalName(name), video, options);
  }

  /** Everyone's name, in the order of their first enrolment. */
  async names(): Promise<string[]> {
    return (await this.#channel.call("people", [])).map(([name]) => name);
  }

  /** Everyone's name and number of samples. */
  async people(): Promise<{ name: string; samples: number }[]> {
    return (await this.#channel.call("people", [])).map(([name, samples]) => ({ name, samples }));
  }

  /** Removes a person, from the store too, and says whether there was one of that name. */
  async forget(name: string): Promise<boolean> {
    const wasEnrolled = await this.#channel.call("forget", [canonicalName(name)]);
    if (wasEnrolled) this.#lockout.clear(canonicalName(name));
    return wasEnrolled;
  }

  /** Removes everyone, and deletes the store with its key. */
  async erase(): Promise<void> {
    await this.#channel.call("erase", []);
    this.#lockout.clear();
  }

  /** The gallery as bytes, for `createRecognizer({ gallery })` or `import`. */
  async save(options: Secret | { plain: true }): Promise<Uint8Array<ArrayBuffer>> {
    const [{ plain }, secret] = [Object(options), held(Object(options))];
    if ((kindOf(secret) === undefined) !== (plain === true)) {
      const message =
        "A gallery is biometric data. Pass one of { passphrase }, { key } or, for no encryption, { plain: true }.";
      throw new OwnfaceError("bad-option", message);
    }
    const bytes = await this.#channel.call("save", []);
    return plain ? bytes : seal(bytes, secret);
  }

  /** Adds the people of a saved gallery, all or none. Samples that are here already are skipped. */
  async import(gallery: Uint8Array | ArrayBuffer, secret: Secret = {}): Promise<void> {
    const args = openGallery(gallery, Object(secret)).then((plain) => [plain] as const);
    return this.#channel.call("import", args);
  }

  /** Frees the worker and its memory, once earlier calls have been answered. The store stays. */
  dispose(): Promise<void> {
    return end(this.#channel);
  }

  async #find<Face>(call: "detect" | "align" | "describe", image: ImageInput, options: CallOptions): Promise<Face[]> {
    const args = shootOne(image, options).then((shot) => [call, shot] as const);
    return this.#channel.call("find", args) as Promise<Face[]>;
  }
}

/** A plain copy of a saved gallery. */
export async function openGallery(gallery: Uint8Array | ArrayBuffer, secret: Secret): Promise<Uint8Array<ArrayBuffer>> {
  const plain = await unseal(copyBytes(gallery, "The gallery"), held(secret));
  movable(plain.buffer);
  return plain;
}
