import { toOwnfaceError } from "../error.js";
import type { OnProgress, Progress } from "../progress.js";
import { movablesIn } from "./transfer.js";

/** An object whose methods do the work. It reports progress on the call that it is running. */
export type EngineClass<Engine> = new (report: OnProgress) => Engine;

export interface Request {
  method: PropertyKey;
  args: readonly unknown[];
}

export type Reply = { result: unknown } | { error: unknown } | { progress: Progress };

/** Calls the method that a request names. */
export const dispatch = (engine: object, { method, args }: Request): unknown =>
  Reflect.apply(Reflect.get(engine, method), engine, args);

/** Answers a channel's requests inside a worker. They come one at a time, so replies need no ids. */
export function serve(Engine: EngineClass<object>): void {
  const reply = (message: Reply) => postMessage(message, { transfer: [...movablesIn(message)] });
  const engine = new Engine((progress) => reply({ progress }));
  addEventListener("message", async ({ data }: MessageEvent<Request>) => {
    try {
      reply({ result: await dispatch(engine, data) });
    } catch (error) {
      const { name, code, message } = toOwnfaceError(error);
      reply({ error: { name, code, message } });
    }
  });
}
