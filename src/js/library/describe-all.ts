// Describes many files on several engines at once.
import type { Channel } from "../channel/channel.js";
import { callEnded, cancelled, type OwnfaceError, toOwnfaceError } from "../error.js";
import type { ImageInput } from "../input/index.js";
import type { OnProgress } from "../progress.js";
import { expect, isSequence } from "../run-options.js";

/** What became of the file at `index`: its faces, or why it has none. */
export type Outcome<Face> =
  { index: number; faces: Face[]; error?: undefined } | { index: number; faces?: undefined; error: OwnfaceError };

/** Engines that hold a recognizer's models and none of its people. */
export interface Helpers<Engine extends { close(): void }> {
  /** The most that may run at once. */
  limit: number;
  /** A new one. Its first call waits for it to open. */
  start(): Channel<Engine>;
}

interface Job<Engine extends { close(): void }, Face> {
  helpers: Helpers<Engine>;
  describe(helper: Channel<Engine>, file: ImageInput): Promise<Face[]>;
  onProgress: OnProgress | undefined;
  signal: AbortSignal | undefined;
}

/** These are one file's fault. An engine that ran out of memory on it is replaced. */
const OF_THE_FILE = ["bad-image", "too-large", "no-face", "crashed"];

/** In the order in which they finish. A file is taken only when an engine is free, so none waits in memory. */
export async function* describeAll<Engine extends { close(): void }, Face>(
  files: Iterable<ImageInput> | AsyncIterable<ImageInput>,
  { helpers, describe, onProgress, signal }: Job<Engine, Face>,
): AsyncGenerator<Outcome<Face>, void> {
  expect(isSequence(files), "The files", files, "an array or another iterable of images");
  const known: number | undefined = Object(files).length ?? Object(files).size;
  const [started, idle, finished]: [Channel<Engine>[], Channel<Engine>[], Outcome<Face>[]] = [[], [], []];
  let [taken, done, wake] = [0, 0, () => {}];
  let fault: OwnfaceError | undefined;

  const end = (error: OwnfaceError) => {
    fault ??= error;
    for (const helper of started) helper.close(fault);
    wake();
  };
  const cancel = () => end(cancelled(signal?.reason));

  async function begin(file: ImageInput, index: number) {
    const helper = idle.pop() ?? helpers.start();
    if (!started.includes(helper)) started.push(helper);
    try {
      finished.push({ index, faces: await describe(helper, file) });
    } catch (thrown) {
      const error = toOwnfaceError(thrown);
      if (!OF_THE_FILE.includes(error.code)) return end(error);
      finished.push({ index, error });
    }
    if (!helper.isClosed) idle.push(helper);
    wake();
  }

  /** Hands on what has finished, until no more than so many files are under way. */
  async function* downTo(count: number) {
    while (!fault && taken - done > count) {
      const outcome = finished.shift();
      if (!outcome) await new Promise<void>((resolve) => (wake = resolve));
      else {
        done++;
        onProgress?.({ stage: "describe", done, total: Math.max(known ?? 0, taken) });
        yield outcome;
      }
    }
    if (fault) throw fault;
  }

  signal?.addEventListener("abort", cancel);
  try {
    if (signal?.aborted) cancel();
    yield* downTo(0);
    for await (const file of files) {
      if (!fault) void begin(file, taken++);
      yield* downTo(helpers.limit - 1);
    }
    yield* downTo(0);
  } finally {
    signal?.removeEventListener("abort", cancel);
    end(callEnded());
  }
}
