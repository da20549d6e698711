// A recognizer for a method other than the usual one. It stores nothing, and is filled anew from the list of people.
import { createRecognizer } from "ownface";
import { optionsFor } from "./neural-model.js";
import { storeOf, storeOptions } from "./stores.js";

/** @import { DescribedFace, Sample } from "ownface" */

/** @param {import("./methods.js").Choice} method */
export async function createStandIn(method) {
  // People in this method's own store can be read only by that store's model.
  const readsStore = storeOf(method) !== undefined;
  const faces = await createRecognizer(await (readsStore ? storeOptions : optionsFor)(method));
  /** @type {Map<string, DescribedFace[]>} By the sample's id. */
  let described = new Map();

  /** @param {Map<string, Sample[]>} people */
  async function fill(people) {
    const before = described;
    described = new Map();
    for (const { id, picture } of [...people.values()].flat()) {
      if (picture) described.set(id, before.get(id) ?? (await faces.describe(picture, { face: "aligned" })));
    }
    const earlier = await storeOf(method)?.save({ plain: true });
    // Calls are answered in order, so no frame of a watch meets a half-filled gallery.
    /** @type {Promise<unknown>[]} */
    const calls = [faces.erase(), earlier ? faces.import(earlier) : Promise.resolve()];
    for (const [name, samples] of people) {
      const own = samples.flatMap(({ id }) => described.get(id) ?? []);
      // The usual method has judged that they show one person. It could not judge an earlier store's namesake.
      if (own.length > 0) calls.push(faces.forget(name), faces.enroll(name, own, { force: true }));
    }
    await Promise.all(calls);
  }
  return { method, faces, readsStore, fill };
}
