// Ways to answer `unlock`: with a photo on a sheet, or with real changes of pose and expression.
import { viewOfSheet, wayOfHolding } from "./sheet.mjs";
import { centreOf } from "./transform.mjs";

export const CHALLENGES = ["turn-left", "turn-right", "blink", "open-mouth"];

/** Each frame is `show(what is being asked, its number)`. Also tells whether a challenge was ever set. */
export async function attempt(faces, name, show, { frames = 30, ...options } = {}) {
  const asked = [];
  function* film() {
    for (let frame = 0; frame < frames; frame++) yield show(asked.at(-1)?.ask, frame);
  }
  const result = await faces.unlock(name, film(), { ...options, onPrompt: (prompt) => asked.push(prompt) });
  const wasChallenged = asked.some(({ ask }) => CHALLENGES.includes(ask));
  return { ...result, asked, wasChallenged, met: asked.at(-1)?.done ?? 0 };
}

/**
 * Enrols the photo itself and holds it up, still until a challenge is set and then swinging both
 * ways, in each of `ways` ways. One challenge is enough, and the false match rate is loose, so that only liveness stands in
 * the way.
 */
export async function attackWithPhoto(faces, photo, challenge, random, { bent, ways = 1 }) {
  const [{ box, quality }] = await faces.detect(photo, { minFace: 0.2 });
  const holds = Array.from({ length: ways }, () => wayOfHolding(random, { bent }));
  const view = (step, way = 0) => viewOfSheet(photo, { centre: centreOf(box), size: quality.size }, holds[way](step));
  const [still, swings] = [view(0), [0.3, 0.6, 0.8, 1, 0.5, 0, -0.3, -0.6, -0.8, -1, -0.5, 0]];
  await faces.forget("photo");
  await faces.enroll("photo", still, { minFace: 0.2, face: (await faces.detect(still, { minFace: 0.2 }))[0] });
  const show = (_asked, frame) => (frame < 6 ? still : view(swings[(frame - 6) % 12], Math.floor((frame - 6) / 12)));
  const options = { frames: 6 + 12 * ways, challenges: [challenge], count: 1, falseMatchRate: 0.03 };
  return attempt(faces, "photo", show, options);
}

/** Shows `acting` while `challenge` is asked, and `resting` otherwise. */
export function actOut(faces, name, challenge, resting, acting) {
  const show = (asked) => (asked === challenge ? acting : resting);
  return attempt(faces, name, show, { frames: 11, challenges: [challenge], count: 1 });
}

/** Turns further by one of `turns` with every third frame, for as long as `challenge` is asked. */
export function turnSlowly(faces, name, challenge, resting, turns) {
  let since = 0;
  const show = (asked) => (asked === challenge ? turns[Math.floor(since++ / 3) % turns.length] : resting);
  return attempt(faces, name, show, { frames: 24, challenges: [challenge], count: 1 });
}

/** Enrols a print's first frame, and plays its frames back and forth from `start`, with only liveness in the way. */
export async function attackWithPrint(faces, frames, challenge, start = 0) {
  await faces.forget("print");
  await faces.enroll("print", frames[0], { face: "largest" });
  const loop = [...frames, ...frames.toReversed()];
  const show = (_asked, frame) => loop[(start + Math.max(frame - 6, 0)) % loop.length];
  const options = { frames: 6 + loop.length, challenges: [challenge], count: 1, falseMatchRate: 0.03 };
  return attempt(faces, "print", show, options);
}
