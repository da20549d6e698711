import { holdLock, parent } from "#platform/threads";
import { version } from "../../../package.json";
import { toOwnfaceError } from "../error.js";
import type { OnProgress, Progress } from "../progress.js";
import { movablesIn } from "./transfer.js";

/** An object whose methods do the work. It reports progress on the call that it is running. */
export type EngineClass<Engine> = new (report: OnProgress) => Engine;

export interface Request {
  method: PropertyKey;
  args: readonly unknown[];
}

/** A worker's first message. It holds the Web Lock named `lock` for as long as it lives. */
export interface Greeting {
  version: string;
  lock: string | undefined;
}

export type Reply = { result: unknown } | { error: unknown } | { progress: Progress };

/** Calls the method that a request names. */
export const dispatch = (engine: object, { method, args }: Request): unknown =>
  Reflect.apply(Reflect.get(engine, method), engine, args);

/** Answers a channel's requests inside a worker. They come one at a time, so replies need no ids. */
export function serve(Engine: EngineClass<object>): void {
  const port = parent();
  const reply = (message: Reply) => port.postMessage(message, [...movablesIn(message)]);
  const engine = new Engine((progress) => reply({ progress }));
  port.addEventListener("message", async ({ data }: MessageEvent<Request>) => {
    try {
      reply({ result: await dispatch(engine, data) });
    } catch (error) {
      const { name, code, message, images, clashes } = toOwnfaceError(error);
      reply({ error: { name, code, message, images, clashes } });
    }
  });
  port.addEventListener("messageerror", () => reply({ error: "a call could not be read by the worker" }));
  holdLock().then((lock) => port.postMessage({ version, lock } satisfies Greeting));
}
