import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createRecognizer } from "ownface";
import { readPixels } from "../../benches/support/images.mjs";
import { dataSet, needsData, shared } from "../support/data.mjs";
import { actOut, attackWithPhoto, attempt, CHALLENGES } from "../support/liveness.mjs";
import { seeded } from "../support/synthetic.mjs";
import { remap } from "../support/transform.mjs";

const faces = await createRecognizer();
after(() => faces.dispose());

const orl = (person, take) => readPixels(shared(`data/orl/s${person}/${take}.pgm`));
const yale = (look) => readPixels(shared(`data/yale-a/subject01/subject01.${look}`));
const mirrored = (image) => remap(image, image, (x, y) => [image.width - x, y]);
const blank = { data: new Uint8Array(64), width: 8, height: 8 };

async function enrolAfresh(name, images) {
  await faces.forget(name);
  await faces.enroll(name, images);
}

test("a real turn unlocks, and left is the person's own left", needsData, async () => {
  // In the second take the nose points to the right of the picture, which is the person's left.
  const [resting, toTheLeft] = [orl(1, 1), orl(1, 2)];
  for (const [rest, turn, side, otherSide] of [
    [resting, toTheLeft, "turn-left", "turn-right"],
    [mirrored(resting), mirrored(toTheLeft), "turn-right", "turn-left"],
  ]) {
    await enrolAfresh("Ada", [rest, turn]);
    assert.equal((await actOut(faces, "Ada", otherSide, rest, turn)).reason, "timeout");
    const { unlocked, reason, asked } = await actOut(faces, "Ada", side, rest, turn);
    assert.deepEqual([unlocked, reason], [true, null]);
    assert.deepEqual(
      asked.map(({ ask, done }) => `${ask} ${done}`),
      ["look-straight 0", `${side} 0`, "look-straight 1"],
    );
  }
});

test("closed eyes and an open mouth each meet their own challenge only", needsData, async () => {
  const looks = { blink: yale("sleepy"), "open-mouth": yale("surprised") };
  await enrolAfresh("Ada", [yale("normal"), ...Object.values(looks)]);
  for (const challenge of Object.keys(looks)) {
    for (const [shown, image] of Object.entries(looks)) {
      assert.equal((await actOut(faces, "Ada", challenge, yale("normal"), image)).unlocked, shown === challenge);
    }
  }
});

test("a photo fails, however it is moved, tilted or bent", needsData, async () => {
  const [random, photos] = [seeded(16), dataSet("caltech").filter((_, index) => index % 12 === 0)];
  let challenged = 0;
  for (const [index, { image }] of photos.entries()) {
    const result = await attackWithPhoto(faces, readPixels(image), CHALLENGES[index % 4], random, {
      bent: index % 3 === 0,
    });
    assert.deepEqual([result.unlocked, result.met], [false, 0], image);
    challenged += result.wasChallenged;
  }
  assert.ok(challenged > 0.7 * photos.length, "most photos must get as far as a challenge");
});

test("a stranger fails, and so does one who takes over for the challenge", needsData, async () => {
  await enrolAfresh("Ada", orl(7, 1));
  assert.equal((await attempt(faces, "Ada", () => orl(1, 1))).reason, "no-match");
  const { reason } = await actOut(faces, "Ada", "turn-left", orl(7, 1), orl(1, 2));
  assert.equal(reason, "face-changed");
});

test("five failures bring a wait, which doubles, and success ends it", needsData, async (t) => {
  let now = Date.now();
  t.mock.method(Date, "now", () => now);
  await enrolAfresh("Ada", [orl(1, 1), orl(1, 2)]);
  const fail = () => attempt(faces, "Ada", () => orl(1, 1), { frames: 6 });
  const succeed = () => actOut(faces, "Ada", "turn-left", orl(1, 1), orl(1, 2));
  const waits = [];
  for (let failure = 0; failure < 5; failure++) {
    assert.equal((await attempt(faces, "Ada", () => blank, { frames: 2 })).reason, "no-face");
    waits.push((await fail()).retryAfter);
  }
  assert.deepEqual(waits, [0, 0, 0, 0, 30_000]);
  now += 29_000;
  const { reason, retryAfter } = await succeed();
  assert.deepEqual([reason, retryAfter], ["locked-out", 1000]);
  now += 1000;
  assert.equal((await fail()).retryAfter, 60_000);
  now += 60_000;
  assert.ok((await succeed()).unlocked);
  assert.equal((await fail()).retryAfter, 0);
});

test("attempts that run side by side share the five tries", needsData, async () => {
  await enrolAfresh("Ada", orl(1, 1));
  const results = await Promise.all(
    Array.from({ length: 8 }, () => attempt(faces, "Ada", () => orl(1, 1), { frames: 6 })),
  );
  assert.equal(results.filter(({ reason }) => reason === "locked-out").length, 3);
});

test("a source that stalls times out or is cancelled", needsData, async () => {
  await enrolAfresh("Ada", orl(1, 1));
  const stalled = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
  assert.equal((await faces.unlock("Ada", stalled, { timeout: 30 })).reason, "no-face");
  await assert.rejects(faces.unlock("Ada", stalled, { signal: AbortSignal.timeout(30) }), { code: "cancelled" });
});

test("bad arguments are refused", needsData, async () => {
  await enrolAfresh("Ada", orl(1, 1));
  await assert.rejects(faces.unlock("Nobody", [blank]), { code: "unknown-name" });
  await assert.rejects(faces.unlock("Ada", [{ ...blank, width: 3 }]), { code: "bad-image" });
  for (const source of [blank, "photo.jpg", blank.data, undefined]) {
    await assert.rejects(faces.unlock("Ada", source), { code: "bad-option" });
  }
  for (const options of [
    { challenges: [] },
    { challenges: ["wave"] },
    { count: 0 },
    { falseMatchRate: 0 },
    { timout: 5 },
    { signal: 0 },
    { onPrompt: false },
    null,
  ]) {
    await assert.rejects(faces.unlock("Ada", [blank], options), { code: "bad-option" });
  }
});
