import type { Channel } from "../channel/channel.js";
import { movable } from "../channel/transfer.js";
import { callEnded, describeError, OwnfaceError } from "../error.js";
import type { Wasm } from "../generated/faces.js";
import { Backlog, type ImageInput } from "../input/index.js";
import { describeAll, type Outcome as FileOutcome, type Helpers } from "../library/describe-all.js";
import { group, templatesOf } from "../library/group.js";
import { canonicalName } from "../names.js";
import type { OnProgress } from "../progress.js";
import { copyBytes, expect, type RunOptions, splitOptions } from "../run-options.js";
import { held, kindOf, type Secret, seal, unseal } from "../storage/sealed-file.js";
import type { Lockout } from "../unlock/lockout.js";
import { type UnlockOptions, type UnlockResult, unlock } from "../unlock/unlock.js";
import type { FrameSource } from "../video/frames.js";
import { type GuideOptions, guide } from "../video/guide.js";
import { type Watch, type WatchOptions, watch } from "../video/watch.js";
import type { FacesEngine } from "./engine.js";
import type { AlignedFace, DescribedFace, Detection, Enrolled, IdentifiedFace, Person, Sample } from "./results.js";
import {
  type FaceData,
  type FaceInput,
  isFaceData,
  type ListOptions,
  type SubjectOptions,
  shoot,
  shootImage,
  takeFlag,
} from "./shots.js";

export interface EnrollOptions extends SubjectOptions {
  /** Takes the images to be of one person, however they look. */
  force?: boolean;
}

export interface ImportOptions extends Secret {
  /** For names in the file, the names to import those people under. Each is then taken to be right. */
  rename?: Record<string, string>;
  /** Takes every name to be right. */
  force?: boolean;
  /** Follows the describing of another model's pictures. Default: the recognizer's. */
  onProgress?: OnProgress;
}

export interface DescribeAllOptions extends ListOptions, Pick<RunOptions, "onProgress" | "signal"> {}

export interface GroupOptions extends Wasm.GroupOptions, Pick<RunOptions, "onProgress" | "signal"> {}

export type Outcome = FileOutcome<DescribedFace>;

interface Parts {
  lockout: Lockout;
  helpers(): Helpers<FacesEngine>;
  onProgress: OnProgress | undefined;
}

/** Fewer faces are grouped in less time than another engine takes to start. */
const QUICK_FACES = 1000;

/** Stops the worker of a recognizer that was dropped without `dispose`. */
const abandoned = new FinalizationRegistry<Channel<FacesEngine>>(end);

function end(channel: Channel<FacesEngine>): Promise<void> {
  return channel.end(new OwnfaceError("disposed", "This recognizer was disposed. Create another."));
}

/** A call's arguments, from a part that may still be on its way. */
const when = <Part, Args>(part: Part | Promise<Part>, args: (part: Part) => Args) =>
  part instanceof Promise ? part.then(args) : args(part);

/** From `createRecognizer`. Calls are answered in the order in which they were made. */
export class Recognizer {
  /** The method in use, which is the gallery's own unless one was asked for. */
  readonly method: Wasm.RecognizerMethod;
  /** The id of the descriptors' space. Descriptors of two ids cannot be compared. */
  readonly modelId: string;
  readonly #channel: Channel<FacesEngine>;
  readonly #backlog = new Backlog();
  readonly #lockout: Lockout;
  readonly #helpers: Parts["helpers"];
  readonly #onProgress: OnProgress | undefined;

  /** @internal */
  constructor(channel: Channel<FacesEngine>, about: { method: Wasm.RecognizerMethod; model: string }, parts: Parts) {
    this.method = about.method;
    this.modelId = about.model;
    this.#channel = channel;
    this.#lockout = parts.lockout;
    this.#helpers = parts.helpers;
    this.#onProgress = parts.onProgress;
    abandoned.register(this, channel);
  }

  /** Every face, largest first. */
  detect(image: ImageInput, options: ListOptions = {}): Promise<Detection[]> {
    return this.#list("detect", image, options);
  }

  /** Every face with its aligned crop, which `ownface/classic` accepts. */
  align(image: ImageInput, options: ListOptions = {}): Promise<AlignedFace[]> {
    return this.#list("align", image, options);
  }

  /** Every face with its descriptor and template. The other calls take such a face in place of its image. */
  describe(image: ImageInput, options: ListOptions = {}): Promise<DescribedFace[]> {
    return this.#list("describe", image, options);
  }

  /** The same for many files, on every core. Each gives its faces or its error, as soon as it is done. */
  async *describeAll(
    files: Iterable<ImageInput> | AsyncIterable<ImageInput>,
    options: DescribeAllOptions = {},
  ): AsyncGenerator<Outcome, void> {
    const [{ onProgress, signal }, rest] = splitOptions(options);
    const describe = async (helper: Channel<FacesEngine>, file: ImageInput) => {
      this.#channel.check();
      const args = shootImage(file, rest).then((shot) => ["describe", ...shot] as const);
      return helper.call("list", args) as Promise<DescribedFace[]>;
    };
    yield* describeAll(files, { helpers: this.#helpers(), describe, onProgress, signal });
  }

  /** Sorts the described faces of many photos by person. The largest group comes first. */
  async group(
    photos: readonly (readonly FaceData[] | null | undefined)[],
    options: GroupOptions = {},
  ): Promise<Wasm.FacePlace[][]> {
    const [[{ onProgress, signal }, settings], templates] = [splitOptions(options), templatesOf(photos)];
    if (!signal && templates.reduce((sum, faces) => sum + faces.length, 0) < QUICK_FACES) {
      return group(this.#channel, templates, settings, onProgress);
    }
    // An engine of its own holds up no other call, can be stopped, and gives its memory back.
    this.#channel.check();
    const helper = this.#helpers().start();
    return helper
      .until(signal, () => group(helper, templates, settings, onProgress))
      .finally(() => helper.close(callEnded()));
  }

  /** Every face with its name, which is `null` for a stranger or when in doubt. */
  identify(image: ImageInput, options?: ListOptions): Promise<IdentifiedFace[]>;
  /** The same for a described face, or for those of one image. */
  identify<Face extends FaceData>(faces: Face | Face[], options?: ListOptions): Promise<(Face & Wasm.Identity)[]>;
  async identify(input: FaceInput | FaceData[], options: ListOptions = {}): Promise<unknown[]> {
    const given = Array.isArray(input) ? input : [input];
    if (!given.every(isFaceData)) return this.#list("identify", input as ImageInput, options);
    const faces = given.map((face) => ({ ...face }));
    const args = when(shoot(faces, takeFlag(options, "landmarks")[1]), (shots) => [shots] as const);
    const identities = await this.#channel.call("identifyDescribed", args);
    return faces.map((face, index) => Object.assign(face, identities[index]));
  }

  /** Adds one sample from each image, all or none. With `store`, they are on disk when it resolves. */
  async enroll(
    name: string,
    images: FaceInput | FaceInput[] | FileList,
    options: EnrollOptions = {},
  ): Promise<Enrolled> {
    const [person, [force, rest]] = [canonicalName(name), takeFlag(options, "force")];
    const isList = Array.isArray(images) || (typeof FileList !== "undefined" && images instanceof FileList);
    const list = isList ? Array.from(images as FaceInput[]) : [images as FaceInput];
    const args = () => when(shoot(list, rest), (shots) => [person, shots, force] as const);
    return this.#backlog.admit(list, () => this.#channel.call("enroll", args(), this.#onProgress));
  }

  /** Whether the image's one face is that of the person enrolled as `name`. */
  async verify(name: string, image: FaceInput, options: SubjectOptions = {}): Promise<Wasm.Verdict> {
    const person = canonicalName(name);
    const args = () => when(shoot([image], options), (shots) => [person, shots] as const);
    return this.#backlog.admit([image], () => this.#channel.call("verify", args()));
  }

  /** Whether the faces of two images are one person's. */
  async compare(a: FaceInput, b: FaceInput, options: SubjectOptions = {}): Promise<Wasm.Verdict> {
    const args = () => when(shoot([a, b], options), (shots) => [shots] as const);
    return this.#backlog.admit([a, b], () => this.#channel.call("compare", args()));
  }

  /** Names the people in a video as they come and go, until it is stopped. */
  watch(video: FrameSource, options: WatchOptions = {}): Promise<Watch> {
    return watch(this.#lasting(), video, options);
  }

  /** Takes five good, varied samples from a video, and tells the person how to move. Pass them to `enroll`. */
  guide(video: FrameSource, options: GuideOptions = {}): Promise<Required<Omit<DescribedFace, "landmarks">>[]> {
    return guide<DescribedFace>(this.#lasting(), video, options) as Promise<Required<DescribedFace>[]>;
  }

  /** Watches a video until `name` has matched and met some random challenges, or has failed to. */
  async unlock(name: string, video: FrameSource, options: UnlockOptions = {}): Promise<UnlockResult> {
    return unlock(this.#lasting(), this.#lockout, canonicalName(name), video, options);
  }

  /** Everyone's name, in the order of their first enrolment. */
  async names(): Promise<string[]> {
    return (await this.#channel.call("people", [])).map(({ name }) => name);
  }

  /** Everyone, in the same order. */
  async people(): Promise<Person[]> {
    const people = await this.#channel.call("people", []);
    return people.map((person) => ({ ...person, data: readData(person.data) }));
  }

  /** A person's samples, oldest first. */
  async samples(name: string): Promise<Sample[]> {
    return this.#channel.call("samples", [canonicalName(name)]);
  }

  /** Gives a person a name that nobody has. Their id stays. */
  async rename(name: string, newName: string): Promise<void> {
    const names: [string, string] = [canonicalName(name), canonicalName(newName)];
    await this.#channel.call("edit", [{ rename: names }]);
    this.#lockout.move(...names);
  }

  /** Gives `into` the samples of `from`, who is then gone. It takes your word that they are one person. */
  async merge(into: string, from: string): Promise<void> {
    const names: [string, string] = [canonicalName(into), canonicalName(from)];
    await this.#channel.call("edit", [{ merge: names }]);
    this.#lockout.move(names[1], names[0]);
  }

  /** Keeps any JSON value with a person, encrypted like the rest. `null` removes it. */
  async setData(name: string, data: unknown): Promise<void> {
    await this.#channel.call("edit", [{ setData: [canonicalName(name), writeData(data)] }]);
  }

  /** Removes a sample, and says whether there was one. A person goes with their last sample. */
  async removeSample(id: string): Promise<boolean> {
    expect(typeof id === "string", "The id", id, "the `id` of one of a person's `samples`");
    return this.#channel.call("edit", [{ removeSample: id }]);
  }

  /** Removes a person, from the store too, and says whether there was one of that name. */
  async forget(name: string): Promise<boolean> {
    const wasEnrolled = await this.#channel.call("edit", [{ forget: canonicalName(name) }]);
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

  /** Adds the people of a saved gallery, all or none. Throws `clash` rather than join two people. */
  async import(gallery: Uint8Array | ArrayBuffer, options: ImportOptions = {}): Promise<void> {
    const [force, { rename = {}, onProgress = this.#onProgress, ...secret }] = takeFlag(
      Object(options) as ImportOptions,
      "force",
    );
    expect(typeof rename === "object" && rename !== null, "`rename`", rename, 'an object such as { Ann: "Annie" }');
    const pairs = Object.entries(rename).map((names) => names.map(canonicalName) as [string, string]);
    const args = openGallery(gallery, secret).then((plain) => [plain, { force, rename: pairs }] as const);
    return this.#channel.call("import", args, onProgress);
  }

  /** Frees the worker and its memory, once earlier calls have been answered. The store stays. */
  dispose(): Promise<void> {
    return end(this.#channel);
  }

  async #list<Face>(
    call: Parameters<FacesEngine["list"]>[0],
    image: ImageInput,
    options: ListOptions,
  ): Promise<Face[]> {
    const args = () => shootImage(image, options).then((shot) => [call, ...shot] as const);
    return this.#backlog.admit([image], () => this.#channel.call("list", args())) as Promise<Face[]>;
  }

  /** The channel for work of many calls. While that goes on, this recognizer does not count as dropped. */
  #lasting(): Pick<Channel<FacesEngine>, "call"> {
    return { call: (...call) => this.#channel.call(...call) };
  }
}

function writeData(data: unknown): string | null {
  try {
    const json = data === null ? null : JSON.stringify(data);
    if (json === undefined) throw new Error(`it is of type ${typeof data}`);
    return json;
  } catch (cause) {
    const message = `The data cannot be kept as JSON (${describeError(cause)}). Pass plain values, or null for none.`;
    throw new OwnfaceError("bad-option", message, { cause });
  }
}

/** A Rust program may have kept any text, which then comes as it is. */
function readData(json: string | null): unknown {
  try {
    return JSON.parse(json ?? "null");
  } catch {
    return json;
  }
}

/** A plain copy of a saved gallery. */
export async function openGallery(gallery: Uint8Array | ArrayBuffer, secret: Secret): Promise<Uint8Array<ArrayBuffer>> {
  const plain = await unseal(copyBytes(gallery, "The gallery"), held(secret));
  movable(plain.buffer);
  return plain;
}
