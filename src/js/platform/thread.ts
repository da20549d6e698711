// A worker, as both platforms offer it.

export interface Thread {
  /** Of its script. */
  url: string;
  post(message: unknown, transfer: Transferable[]): void | Promise<void>;
  /** Whether an answer is awaited. */
  setBusy(isBusy: boolean): void;
  /** Reports an error when the worker lets go of this lock. */
  watch(lock: string): void;
  stop(): void;
}

export interface ThreadEvents {
  message(data: unknown): void;
  error(reason: string): void;
}

/** The worker's own end. */
export interface Port {
  postMessage(message: unknown, transfer?: Transferable[]): void;
  addEventListener(type: "message" | "messageerror", listener: (event: MessageEvent) => void): void;
}
