import type { OnProgress } from "../progress.js";
import { dispatch, type EngineClass, type Request } from "./serve.js";

/** Carries one request at a time to an engine. */
export interface Transport {
  send(request: Request): unknown;
  close(): void;
}

/** Runs the engine on this thread. */
export function inPlace(Engine: EngineClass<object>, report: OnProgress): Transport {
  const engine = new Engine(report);
  return { send: (request) => dispatch(engine, request), close: () => dispatch(engine, { method: "close", args: [] }) };
}
