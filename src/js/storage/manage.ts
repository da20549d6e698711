// Looks after a store without loading any model.
import { canonicalName } from "../names.js";
import { Lockout } from "../unlock/lockout.js";
import type { Repair, Store } from "./store.js";

async function withStore<T>(name: string, work: (store: Store) => Promise<T>): Promise<T> {
  const store = new (await import("./store.js")).Store(name);
  return work(store).finally(() => store.close());
}

/** Deletes a store and its key without opening it, so it also works on one that is damaged. */
export async function eraseStore(name: string): Promise<void> {
  await withStore(name, (store) => store.erase());
  new Lockout(name).clear();
}

/** Removes one person from a store, if they are in it. It also works on one that is damaged. */
export async function forgetInStore(storeName: string, name: string): Promise<void> {
  const person = canonicalName(name);
  await withStore(storeName, (store) => store.forget(person));
  new Lockout(storeName).clear(person);
}

/** Deletes the records of a store that cannot be read, so that it opens again with all the others. */
export const repairStore = (name: string): Promise<Repair> => withStore(name, (store) => store.repair());
