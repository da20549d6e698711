/** Wasm objects that live over many calls, such as watches. The caller knows each by a number. */
export class Ongoing<Task extends { free(): void }> {
  readonly #open = new Map<number, Task>();
  #count = 0;

  begin(task: Task): number {
    this.#open.set(++this.#count, task);
    return this.#count;
  }

  get(id: number): Task {
    return this.#open.get(id) as Task;
  }

  /** Frees it, once `finish` has taken its result. */
  end<Result>(id: number, finish: (task: Task) => Result): Result {
    const task = this.get(id);
    this.#open.delete(id);
    try {
      return finish(task);
    } finally {
      task.free();
    }
  }
}
