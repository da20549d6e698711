const owned = new WeakSet<object>();

/** Marks a buffer, bitmap or frame that is ownface's own copy, so that it moves between threads uncopied. */
export function movable<T extends Transferable>(value: T): T {
  owned.add(value);
  return value;
}

/** Everything in a message that was marked with `movable`. */
export function movablesIn(message: unknown, found = new Set<Transferable>()): Set<Transferable> {
  if (typeof message !== "object" || message === null) return found;
  if (owned.delete(message)) found.add(message as Transferable);
  else if (ArrayBuffer.isView(message)) movablesIn(message.buffer, found);
  else for (const part of Object.values(message)) movablesIn(part, found);
  return found;
}
