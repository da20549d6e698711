import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createRecognizer } from "ownface";
import { readPixels } from "../../benches/support/images.mjs";
import { byPerson, dataSet, needsData } from "../support/data.mjs";
import { held, play, turned } from "../support/film.mjs";
import { centreOf, place, remap } from "../support/transform.mjs";

const faces = await createRecognizer();
after(() => faces.dispose());

const blank = { data: new Uint8Array(64), width: 8, height: 8 };
const namesIn = (views) => views.map((tracks) => tracks.map(({ name }) => name).join());

/** Only these of Pointing'04's people are enrolled, from the first sitting. */
async function enrolOnly(...people) {
  await faces.erase();
  for (const person of people) await faces.enroll(person, turned(person, 1, 0));
}

/** A person's head at the second sitting, drawn over a picture with its middle at `x`. */
async function drawer(person) {
  const photo = turned(person, 2, 0);
  const [{ box }] = await faces.detect(photo);
  const size = { width: 130, height: 180 };
  const head = place(photo, { size, scale: 100 / box.height, from: centreOf(box) });
  return (onto, x) => {
    const data = onto.data.slice();
    for (let row = 0; row < size.height; row++) {
      const levels = head.data.subarray(3 * size.width * row, 3 * size.width * (row + 1));
      data.set(levels, 3 * (onto.width * (row + 30) + x - size.width / 2));
    }
    return { ...onto, data };
  };
}

const ROOM = { data: new Uint8Array(480 * 240 * 3).fill(170), width: 480, height: 240 };

test("a visit on another day is named once, and keeps its name while the head turns", needsData, async () => {
  await enrolOnly("01", "02", "04");
  const poses = [0, 15, 30, 45, 30, 15, 0, -15, -30, -45, -30].map((degrees) => turned("02", 2, degrees));
  const { story, views, namings } = await play(faces, held(poses, 4));
  assert.deepEqual(story, ["enter 1", "name 1 02", "leave 1 02"]);
  assert.ok(namings[0][1] < 15);
  assert.deepEqual([...new Set(namesIn(views.slice(namings[0][1])))], ["02"]);
});

test("a visit goes on after the face was briefly hidden, wholly or in part", needsData, async () => {
  await enrolOnly("04");
  const photo = turned("04", 2, 0);
  const [{ box, keypoints }] = await faces.detect(photo);
  const { nose, leftEye } = keypoints;
  const behind = (hides) => remap(photo, photo, (x, y) => (hides(x, y) ? [-1, -1] : [x, y]), 150);
  for (const [way, hidden] of Object.entries({
    wholly: behind(() => true),
    below: behind((_, y) => y > nose.y - 8),
    above: behind((_, y) => y < leftEye.y + 10),
    beside: behind((x) => x < nose.x),
    "by a hand": behind((x, y) => Math.hypot(x - nose.x, y - nose.y) < 0.3 * box.width),
  })) {
    const { story, views } = await play(faces, held([photo, hidden, hidden, photo], 8));
    assert.deepEqual(story, ["enter 1", "name 1 04", "leave 1 04"], way);
    assert.equal(namesIn(views)[24], "04", way);
  }
});

test("a name ends in the very frame in which somebody else takes the place", needsData, async () => {
  await enrolOnly("01", "02");
  const first = (await drawer("01"))(ROOM, 240);
  for (const person of ["02", "04", "05", "06", "07", "08"]) {
    const { story, views } = await play(faces, held([first, (await drawer(person))(ROOM, 240)], 10));
    assert.ok(!namesIn(views.slice(10)).includes("01"), person);
    const rest = person === "02" ? ["name 2 02", "leave 2 02"] : ["leave 2"];
    assert.deepEqual(story, ["enter 1", "name 1 01", "leave 1 01", "enter 2", ...rest], person);
  }
});

test("two people who cross never get each other's names", needsData, async () => {
  await enrolOnly("01", "02");
  const [behind, before] = [await drawer("01"), await drawer("02")];
  const xs = Array.from({ length: 41 }, (_, step) => 80 + 8 * step);
  const film = xs.map((x) => before(behind(ROOM, x), 480 - x));
  const { views, namings } = await play(faces, film);
  for (const [frame, tracks] of views.entries()) {
    for (const { name, box } of tracks.filter(({ name }) => name)) {
      const x = name === "01" ? xs[frame] : 480 - xs[frame];
      assert.ok(Math.abs(centreOf(box).x - x) < 25, `${name} in frame ${frame}`);
    }
  }
  assert.deepEqual(
    views
      .at(-1)
      .map(({ name }) => name)
      .sort(),
    ["01", "02"],
  );
  assert.equal(namings.length, 2);
});

test("a stranger before the same webcam is never named, however they move", needsData, async () => {
  await faces.erase();
  const [[, stranger], ...others] = byPerson(dataSet("nuaa/live"));
  for (const [name, samples] of others)
    await faces.enroll(
      name,
      samples.slice(0, 3).map(({ image }) => image),
    );
  const { namings, views } = await play(
    faces,
    held(
      stranger.map(({ image }) => readPixels(image)),
      4,
    ),
  );
  assert.deepEqual(namings, []);
  assert.ok(views.every((tracks) => tracks.length > 0));
});

test("a visit survives a change of size, and loses the name of someone forgotten", needsData, async () => {
  await enrolOnly("04");
  const photo = turned("04", 2, 0);
  async function* film() {
    yield* held([photo, place(photo, { size: { width: 360, height: 640 }, scale: 1.5 })], 4);
    await faces.forget("04");
    yield photo;
  }
  const { story, views } = await play(faces, film(), { landmarks: true });
  assert.deepEqual(story, ["enter 1", "name 1 04", "leave 1"]);
  assert.deepEqual(namesIn(views), ["", "", "04", "04", "04", "04", "04", "04", ""]);
  assert.equal(views[0][0].landmarks.length, 468);
});

test("a watch ends on stop, on its signal and on dispose, and a listener's fault does not end it", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const endless = function* () {
    for (;;) yield blank;
  };
  const other = await createRecognizer({ method: "lbph" });
  const controller = new AbortController();
  for (const end of [(watch) => watch.stop(), () => controller.abort(), () => other.dispose()]) {
    let frames = 0;
    const onFrame = () => {
      if (++frames === 3) end(watch);
      throw new Error("the app's own");
    };
    const watch = await other.watch(endless(), {
      onFrame,
      signal: controller.signal.aborted ? undefined : controller.signal,
    });
    await watch.done;
    assert.equal(frames, 3);
  }
  assert.equal(logged.mock.callCount(), 9);
});

test("bad arguments and bad frames are refused", async () => {
  for (const call of ["watch", "guide"]) {
    for (const source of [blank, "photo.jpg", undefined])
      await assert.rejects(faces[call](source), { code: "bad-option" });
    for (const options of [
      { onFrame: 1 },
      { onframe() {} },
      { falseMatchRate: 0 },
      { minFace: 2 },
      { face: "largest" },
      null,
    ]) {
      await assert.rejects(faces[call]([blank], options), { code: "bad-option" });
    }
  }
  await assert.rejects((await faces.watch([{ ...blank, width: 3 }])).done, { code: "bad-image" });
});

test("a guide takes five samples as the person follows it, and names what is wrong", needsData, async () => {
  await faces.erase();
  const [rest, left, right] = [0, 15, -15].map((degrees) => turned("04", 1, degrees));
  const dark = { ...rest, data: rest.data.map((level) => level / 6) };
  const asked = [];
  function* film() {
    yield* [blank, dark];
    while (asked.at(-1) !== "slightly-left") yield rest;
    while (asked.at(-1) !== "uncover-face") yield turned("06", 1, 15);
    for (;;) yield { "slightly-right": right, "chin-up": rest, smile: rest }[asked.at(-1)] ?? left;
  }
  const samples = await faces.guide(film(), { onPrompt: ({ ask }) => asked.push(ask) });
  const poses = ["slightly-right", "chin-up", "smile"];
  assert.deepEqual(asked, ["show-face", "more-light", "face-camera", "slightly-left", "uncover-face", ...poses]);
  assert.ok(samples[1].pose.yaw > 8 && samples[2].pose.yaw < -8);
  assert.deepEqual(
    samples.map(({ picture }) => picture.width),
    Array(5).fill(112),
  );
  await faces.enroll("Ada", samples);
  assert.ok((await faces.verify("Ada", turned("04", 2, 0))).match);

  await assert.rejects(faces.guide([rest, blank]), { code: "no-face", message: /Show your whole face/ });
  await assert.rejects(faces.guide([rest], { signal: AbortSignal.abort() }), { code: "cancelled" });
});

test("pixels that are not awaited are refused past a limit, and paths are not", needsData, async () => {
  const frame = { data: new Uint8Array(2 ** 24), width: 4096, height: 1024 };
  const call = (image) => faces.detect(image, { minFace: 1 });
  const waiting = Array.from({ length: 16 }, () => call(frame));
  const paths = dataSet("orl")
    .slice(0, 20)
    .map(({ image }) => call(image));
  await assert.rejects(faces.verify("Ada", frame), { code: "busy", message: /Await each call/ });
  await Promise.all([...waiting, ...paths]);
  assert.deepEqual(await call(frame), []);
});
