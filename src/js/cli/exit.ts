import { describeError, type ErrorCode, OwnfaceError } from "../error.js";
import { warn } from "./terminal.js";

export const EXIT = { success: 0, noMatch: 1, usage: 2, failure: 3, face: 4, gallery: 5 } as const;

export const EXIT_HELP = `
Exit codes:
  0  done, or a match
  1  no match
  2  a wrong argument or option
  3  a file that cannot be read, used or written
  4  no face, or several, where one is needed; photos of more than one person
  5  a damaged gallery, a wrong passphrase, a name that is not enrolled, or a clash`;

const BY_CODE: Partial<Record<ErrorCode, number>> = {
  "bad-option": EXIT.usage,
  "no-face": EXIT.face,
  "multiple-faces": EXIT.face,
  "bad-gallery": EXIT.gallery,
  "wrong-key": EXIT.gallery,
  "unknown-name": EXIT.gallery,
  "mixed-people": EXIT.face,
  clash: EXIT.gallery,
};

/** Prints an error, and sets the exit code for its kind. */
export function fail(error: unknown): void {
  warn(`error: ${describeError(error)}`);
  process.exitCode = (error instanceof OwnfaceError && BY_CODE[error.code]) || EXIT.failure;
}
