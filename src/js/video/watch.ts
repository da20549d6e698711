// The caller's side of a watch: passes frames to the engine, and what they showed to the app.
import type { Channel } from "../channel/channel.js";
import { toOwnfaceError } from "../error.js";
import type { Wasm } from "../generated/faces.js";
import { type Captured, capture } from "../input/index.js";
import { expect, expectFunctions, splitOptions } from "../run-options.js";
import { checkSource, clockOf, type FrameSource, framesOf } from "./frames.js";

/** A face in a video. Its `id` and its `name` are steady throughout one visit. */
export type Track = Wasm.Detection & Wasm.Identity & { id: number; landmarks?: Wasm.Point[] };

type Settings = Pick<Wasm.RecognizerOptions, "falseMatchRate" | "minFace">;

export interface WatchOptions extends Settings {
  /** Gets the tracks in view, largest first, and the milliseconds that the frame took. */
  onFrame?: (tracks: Track[], milliseconds: number) => void;
  /** A visit begins. */
  onEnter?: (track: Track) => void;
  /** A visit gets its name. */
  onName?: (track: Track & { name: string }) => void;
  /** A visit ends, at the latest when the watch does. */
  onLeave?: (track: Track) => void;
  /** Adds the 468 points of each face's mesh. */
  landmarks?: boolean;
  /** Stops the watch, as `stop` does. */
  signal?: AbortSignal;
}

export interface Watch {
  /** Ends every visit. No callback comes after it resolves. */
  stop(): Promise<void>;
  /** Resolves when the watch is stopped, its frames end or the recognizer is disposed. Rejects if it fails. */
  readonly done: Promise<void>;
}

/** What one frame showed. `entered` and `named` are ids of `tracks`. */
export interface Scene {
  tracks: Track[];
  left: Track[];
  entered: number[];
  named: number[];
}

/** What a watch needs of the engine. */
export interface WatchEngine {
  beginWatch(settings: Settings, landmarks: boolean): number;
  continueWatch(id: number, image: Captured, settings: Settings, time: number): Promise<Scene>;
  endWatch(id: number): Track[];
  close(): void;
}

/** As with an event listener, the app's own fault is reported and does not stop the work. */
function tell<Args extends unknown[]>(listener: ((...args: Args) => void) | undefined, ...args: Args): void {
  try {
    listener?.(...args);
  } catch (error) {
    console.error(error);
  }
}

export async function watch(
  channel: Pick<Channel<WatchEngine>, "call">,
  source: FrameSource,
  options: WatchOptions,
): Promise<Watch> {
  const [{ signal }, { onFrame, onEnter, onName, onLeave, landmarks = false, ...settings }] = splitOptions(options);
  expectFunctions({ onFrame, onEnter, onName, onLeave });
  expect(typeof landmarks === "boolean", "`landmarks`", landmarks, "true or false");
  expect(!("face" in settings), "`face`", Object(settings).face, "left out, since a watch follows every face");
  checkSource(source, "watch");
  const id = await channel.call("beginWatch", [settings, landmarks]);

  const stopping = new AbortController();
  const stop = () => stopping.abort();
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();

  /** Each visit under way, as it was last seen. */
  const visits = new Map<number, Track>();
  const leave = (track: Track) => visits.delete(track.id) && tell(onLeave, track);
  function show({ tracks, left, entered, named }: Scene, milliseconds: number) {
    left.forEach(leave);
    for (const track of tracks) {
      if (stopping.signal.aborted) return;
      visits.set(track.id, track);
      if (entered.includes(track.id)) tell(onEnter, track);
      if (named.includes(track.id)) tell(onName, track as Track & { name: string });
    }
    if (!stopping.signal.aborted) tell(onFrame, tracks, milliseconds);
  }

  async function run() {
    const timeOf = clockOf(source);
    try {
      for await (const frame of framesOf(source, stopping.signal)) {
        const [start, time] = [performance.now(), timeOf(frame)];
        const args = capture(frame).then((image) => [id, image, settings, time] as const);
        const scene = await channel.call("continueWatch", args).catch((error) => {
          // A video's frame can vanish while its camera is being changed.
          if (frame !== source || error.code !== "bad-image" || error.cause?.name === "SecurityError") throw error;
        });
        if (scene) show(scene, performance.now() - start);
      }
    } catch (error) {
      if (toOwnfaceError(error).code !== "disposed") throw error;
    } finally {
      signal?.removeEventListener("abort", stop);
      (await channel.call("endWatch", [id]).catch(() => [...visits.values()])).forEach(leave);
    }
  }
  const done = run();
  return {
    done,
    stop() {
      stop();
      return done;
    },
  };
}
