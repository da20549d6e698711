/** The stable names of the ways in which a call can fail. */
export type ErrorCode =
  | "bad-image"
  | "too-large"
  | "bad-option"
  | "bad-samples"
  | "bad-model"
  | "bad-gallery"
  | "wrong-key"
  | "no-face"
  | "multiple-faces"
  | "unknown-name"
  | "camera-denied"
  | "camera-missing"
  | "camera-busy"
  | "insecure-context"
  | "storage"
  | "unsupported"
  | "cancelled"
  | "disposed"
  | "crashed";

/** The only error that ownface throws. Branch on `code`; show `message`. */
export class OwnfaceError extends Error {
  override readonly name = "OwnfaceError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** What a thrown value says about itself. */
export const describeError = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Rust and workers throw `{ name: "OwnfaceError", code, message }`. Anything else is a crash. */
export function toOwnfaceError(error: unknown): OwnfaceError {
  if (error instanceof OwnfaceError) return error;
  const { name, code, message } = Object(error) as OwnfaceError;
  if (name === "OwnfaceError") return new OwnfaceError(code, message);
  return new OwnfaceError(
    "crashed",
    `ownface stopped (${describeError(error)}). Nothing saved or stored is lost: create or load it again.`,
    { cause: error },
  );
}

/** Runs `work`, and puts `subject` in front of the message of any error: "Sample 3: The image is…". */
export async function naming<T>(subject: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { code, message, cause } = toOwnfaceError(error);
    throw new OwnfaceError(code, `${subject}: ${message}`, cause === undefined ? undefined : { cause });
  }
}
