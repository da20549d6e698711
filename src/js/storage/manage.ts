// Removes people from a store without loading any model.
import { canonicalName } from "../faces/options.js";
import { Lockout } from "../unlock/lockout.js";

const openStore = async (name: string) => new (await import("./store.js")).Store(name);

/** Deletes a store and its key without opening it, so it also works on one that is damaged. */
export async function eraseStore(name: string): Promise<void> {
  await (await openStore(name)).erase();
  new Lockout(name).clear();
}

/** Removes one person from a store, if they are in it. It needs no recognizer, and so no model. */
export async function forgetInStore(storeName: string, name: string): Promise<void> {
  const person = canonicalName(name);
  const store = await openStore(storeName);
  try {
    await store.exclusively(() => store.pull(() => {}).then(() => store.remove(person)));
  } finally {
    store.close();
  }
  new Lockout(storeName).clear(person);
}
