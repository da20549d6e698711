import { cancelled, describeError, OwnfaceError, toOwnfaceError } from "../error.js";
import type { OnProgress, Progress } from "../progress.js";
import { inWorker } from "./in-worker.js";
import type { EngineClass } from "./serve.js";
import { inPlace, type Transport } from "./transport.js";

type Arguments<Method> = Method extends (...args: infer List) => unknown ? Readonly<List> : never;
type Result<Method> = Method extends (...args: never[]) => infer Value ? Awaited<Value> : never;

/** The two places where an engine can run. */
export interface EngineSource<Engine> {
  workerUrl: string;
  load(): Promise<EngineClass<Engine>>;
}

/** What the caller's own objects throw while they are read never reached the engine, so it is no crash. */
function blameArguments(thrown: unknown): never {
  const error = toOwnfaceError(thrown);
  if (error.code !== "crashed") throw error;
  const { cause } = error;
  throw new OwnfaceError("bad-option", `An argument cannot be read (${describeError(cause)}). Pass plain data.`, {
    cause,
  });
}

/** Runs an engine's methods in the order in which they were called, one at a time. */
export class Channel<Engine extends { close(): void }> {
  #transport: Promise<Transport> | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #running: { onProgress: OnProgress | undefined; reject(error: OwnfaceError): void } | undefined;
  #closed: OwnfaceError | undefined;

  constructor(source: EngineSource<Engine>, worker: boolean) {
    const report = (progress: Progress) => this.#report(progress);
    // In place a report runs inside the engine's call, so throwing is how a closed channel stops that.
    const reportInPlace = (progress: Progress) => {
      report(progress);
      this.check();
    };
    const open = async () =>
      worker
        ? inWorker(source.workerUrl, report, (error) => this.close(error))
        : inPlace(await source.load(), reportInPlace);
    this.#transport = open();
    this.#transport.catch((error) => this.close(toOwnfaceError(error)));
  }

  get isClosed(): boolean {
    return this.#closed !== undefined;
  }

  /** Throws what any call now would, if it is closed. */
  check(): void {
    if (this.#closed) throw this.#closed;
  }

  /** Takes its place in line at once, so `args` may still be on their way. */
  call<Name extends keyof Engine>(
    method: Name,
    args: Arguments<Engine[Name]> | Promise<Arguments<Engine[Name]>>,
    onProgress?: OnProgress,
  ): Promise<Result<Engine[Name]>> {
    // A failure of `args` is reported in its turn, and must not count as unhandled until then.
    if (args instanceof Promise) args.catch(() => {});
    const send = async () => {
      this.check();
      const request = { method, args: await Promise.resolve(args).catch(blameArguments) };
      const transport = await this.#transport;
      this.check();
      return transport?.send(request);
    };
    const result = this.#last
      .then(
        () =>
          new Promise((resolve, reject) => {
            this.#running = { onProgress, reject };
            send().then(resolve, reject);
          }),
      )
      .catch((thrown) => {
        const error = toOwnfaceError(thrown);
        // After a trap, the instance's memory cannot be trusted.
        if (error.code === "crashed") this.close(error);
        throw error;
      });
    this.#last = result.catch(() => {});
    return result as Promise<Result<Engine[Name]>>;
  }

  /** Stops the engine. The running call, the waiting ones and all later ones reject with `reason`. */
  close(reason: OwnfaceError): void {
    this.#closed ??= reason;
    this.#running?.reject(this.#closed);
    this.#transport?.then((transport) => transport.close()).catch(() => {});
    this.#transport = undefined;
  }

  /** Closes the channel once the calls made so far have been answered. */
  async end(reason: OwnfaceError): Promise<void> {
    this.#last = this.#last.then(() => this.close(reason));
    await this.#last;
  }

  /** Runs `work`, and closes the channel if `signal` fires before it ends. */
  async until<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    const cancel = () => this.close(cancelled(signal?.reason));
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await work();
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  #report(progress: Progress): void {
    try {
      if (!this.#closed) this.#running?.onProgress?.(progress);
    } catch (error) {
      // As with an event listener, the caller's own fault is reported and does not stop the work.
      console.error(error);
    }
  }
}
