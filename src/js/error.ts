/** The stable names of the ways in which a call can fail. */
export type ErrorCode =
  | "bad-image"
  | "too-large"
  | "bad-option"
  | "bad-samples"
  | "bad-model"
  | "bad-gallery"
  | "bad-template"
  | "wrong-key"
  | "no-face"
  | "multiple-faces"
  | "unknown-name"
  | "mixed-people"
  | "clash"
  | "camera-denied"
  | "camera-missing"
  | "camera-busy"
  | "insecure-context"
  | "storage"
  | "unsupported"
  | "busy"
  | "cancelled"
  | "disposed"
  | "crashed";

/** What some errors hold besides their message. */
interface Details {
  /** In a call with several images: the place of the one at fault, or under `mixed-people` of those that do not belong. */
  images?: number[] | undefined;
  /** Under `clash`: the file's people in question. With no `enrolledAs`, their name is somebody else's here. */
  clashes?: { name: string; enrolledAs: string | null }[] | undefined;
}

/** The only error that ownface throws. Branch on `code`; show `message`. */
export class OwnfaceError extends Error {
  override readonly name = "OwnfaceError";
  readonly code: ErrorCode;
  declare readonly images: Details["images"];
  declare readonly clashes: Details["clashes"];

  constructor(code: ErrorCode, message: string, { images, clashes, ...options }: ErrorOptions & Details = {}) {
    super(message, options);
    this.code = code;
    Object.assign(this, images && { images }, clashes && { clashes });
  }
}

/** The error of a call whose signal was aborted, with the signal's reason as its `cause`. */
export const cancelled = (cause: unknown): OwnfaceError =>
  new OwnfaceError("cancelled", "The call was cancelled.", { cause });

/** Why an engine that served one call is closed. */
export const callEnded = (): OwnfaceError => new OwnfaceError("disposed", "The call has ended.");

/** What a thrown value says about itself. */
export const describeError = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Rust and workers throw `{ name: "OwnfaceError", code, message }`. Anything else is a crash. */
export function toOwnfaceError(error: unknown): OwnfaceError {
  if (error instanceof OwnfaceError) return error;
  const { name, code, message, images, clashes } = Object(error) as OwnfaceError;
  if (name === "OwnfaceError") return new OwnfaceError(code, message, { images, clashes });
  return new OwnfaceError(
    "crashed",
    `ownface stopped (${describeError(error)}). Nothing saved or stored is lost: create or load it again.`,
    { cause: error },
  );
}

/** The error with `subject` in front of its message: "Sample 3: The image is…". `place` is that of an image. */
export function about(subject: string, error: unknown, place?: number): OwnfaceError {
  const { code, message, cause, images = place === undefined ? undefined : [place], clashes } = toOwnfaceError(error);
  return new OwnfaceError(code, `${subject}: ${message}`, { images, clashes, ...(cause !== undefined && { cause }) });
}

/** Runs `work`, and says that any error is `about` the subject. */
export async function naming<T>(subject: string, work: () => T | Promise<T>, place?: number): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw about(subject, error, place);
  }
}
