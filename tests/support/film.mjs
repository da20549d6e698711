// Recordings made of photos, and what a watch says about them.
import { readPixels } from "../../benches/support/images.mjs";
import { shared } from "./data.mjs";

/** Each picture for so many frames, of which there are 30 to a second. */
export const held = (pictures, frames) => pictures.flatMap((picture) => Array(frames).fill(picture));

/** One of Pointing'04's people in sitting 1 or 2, turned to their own left by so many degrees. */
export const turned = (person, sitting, degrees) =>
  readPixels(
    shared(`data/pointing04/${person}/series${sitting}-pan${degrees > 0 ? "-" : "+"}${Math.abs(degrees)}.jpg`),
  );

export const SITTERS = ["01", "02", "03", "04", "05", "06", "07", "08"];

/** Plays frames to their end. `events` are `[kind, frame, track]`, and `views` each frame's tracks. */
export async function play(faces, frames, options) {
  const [events, views] = [[], []];
  const note = (kind) => (track) => events.push([kind, views.length, track]);
  const listeners = { onEnter: note("enter"), onName: note("name"), onLeave: note("leave") };
  await (await faces.watch(frames, { ...options, ...listeners, onFrame: (tracks) => views.push(tracks) })).done;
  const story = events.map(([kind, , { id, name }]) => [kind, id, name ?? []].flat().join(" "));
  return { events, views, story, namings: events.filter(([kind]) => kind === "name") };
}
