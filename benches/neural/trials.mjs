// The trials of benches/neural.mjs. Each runs in a thread of its own, through the public interface.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { createRecognizer } from "../../dist/node/index.js";
import { byPerson, dataSet, shared, split } from "../../tests/support/data.mjs";

const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

/** LFW labels the face over the middle of its 192x192 photos. */
const central = (found) =>
  found.find(({ box }) => box.x < 96 && box.x + box.width > 96 && box.y < 96 && box.y + box.height > 96);
/** That face is about half the photo wide, so a search for small ones would only cost time. */
const LFW = { minFace: 0.25 };

const trials = {
  /** Each pair's distance, which is infinite if a face was missed, and each photo's descriptor. */
  async pairs(faces) {
    const photo = (name, number) => shared("data/lfw/test", name, `${name}_${number.padStart(4, "0")}.jpg`);
    const lines = readFileSync(shared("data/lfw/pairsDevTest.txt"), "utf8").trim().split(/\r?\n/).slice(1);
    const descriptors = new Map();
    for (const { image } of dataSet("lfw/test")) {
      descriptors.set(image, central(await faces.describe(image, LFW))?.descriptor);
    }
    const pairs = lines.map((line) => {
      const fields = line.split("\t");
      const same = fields.length === 3;
      const [a, b] = [photo(fields[0], fields[1]), photo(fields[same ? 0 : 2], fields.at(-1))].map((path) =>
        descriptors.get(path),
      );
      return { same, distance: a && b ? 1 - dot(a, b) : Infinity };
    });
    const plain = shared("inputs/plain.jpg");
    const { threshold } = await faces.compare(plain, plain).catch(() => ({}));
    return { pairs, threshold, descriptors: [...descriptors.values()] };
  },

  /** Each person's first three photos are enrolled, and every other photo is tried against everybody. */
  async threePhotos(faces, set) {
    const { train, test } = split(dataSet(set), 3);
    const largest = async (image) => (await faces.describe(image))[0];
    const templates = new Map();
    for (const [name, samples] of byPerson(train)) {
      const images = samples.map(({ image }) => image);
      const found = await Promise.all(images.map(largest));
      await faces.enroll(name, images, { face: found });
      const sum = found[0].descriptor.map((_, at) => found.reduce((sum, face) => sum + face.descriptor[at], 0));
      templates.set(
        name,
        sum.map((value) => value / Math.hypot(...sum)),
      );
    }
    const counts = { probes: test.length, accepted: 0, impostors: 0, falseMatches: 0 };
    for (const { label, image } of test) {
      const face = await largest(image);
      if (!face) continue;
      const { match, distance, threshold } = await faces.verify(label, image, { face });
      counts.accepted += match;
      // `verify` would describe the photo again for each other person, so its sum is repeated here.
      const distanceTo = (name) => 1 - dot(face.descriptor, templates.get(name));
      assert.ok(Math.abs(distanceTo(label) - distance) < 0.01);
      const others = [...templates.keys()].filter((name) => name !== label);
      counts.impostors += others.length;
      counts.falseMatches += others.filter((name) => distanceTo(name) <= threshold).length;
    }
    return counts;
  },

  /** 500 of LFW's test people are enrolled from one photo. Strangers are the rest, and its training people. */
  async kiosk(faces) {
    const people = [...byPerson(dataSet("lfw/test")).values()].sort((a, b) => (b.length > 1) - (a.length > 1));
    const [members, outsiders] = [people.slice(0, 500), people.slice(500)];
    let refused = 0;
    for (const [{ label, image }] of members) {
      const face = central(await faces.detect(image, LFW));
      await (face ? faces.enroll(label, image, { ...LFW, face }) : Promise.reject()).catch(() => refused++);
    }
    const named = async (samples) => {
      const names = [];
      for (const { label, image } of samples)
        names.push([label, central(await faces.identify(image, LFW))?.name ?? null]);
      return names;
    };
    const strangers = [...outsiders, ...byPerson(dataSet("lfw/train")).values()].map(([first]) => first);
    return {
      refused,
      members: await named(members.flatMap((photos) => photos.slice(1))),
      strangers: await named(strangers),
    };
  },
};

const { trial, model, set } = workerData;
parentPort.postMessage(await trials[trial](await createRecognizer({ model }), set));
