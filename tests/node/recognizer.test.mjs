import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { createRecognizer } from "ownface";
import { decode } from "ownface/classic";
import { byPerson, dataSet, needsData, shared } from "../support/data.mjs";
import { pattern } from "../support/synthetic.mjs";
import { centreOf, overlap, place, sideBySide } from "../support/transform.mjs";

const photosOf = (set) => [...byPerson(dataSet(set)).values()].map((own) => own.map(({ image }) => image));
const caltech = (person, take) => photosOf("caltech")[person][take];
const pixels = async (person, take) => place(await decode(caltech(person, take)));
const names = (faces) => faces.map(({ name }) => name);

test("every way of saving a photo matches the plain one", needsData, async () => {
  const faces = await createRecognizer();
  await faces.enroll("plain", shared("inputs/plain.jpg"));
  for (const file of readdirSync(shared("inputs"))) {
    assert.equal((await faces.verify("plain", shared("inputs", file))).match, true, file);
  }
  assert.equal((await faces.compare(caltech(0, 0), caltech(0, 1))).match, true);
  assert.equal((await faces.compare(caltech(0, 0), caltech(1, 0))).match, false);
});

for (const method of ["neural", "fisher-lbp", "lbph", "eigenfaces", "fisherfaces"]) {
  test(`${method} names the enrolled and no stranger, under every classifier`, needsData, async () => {
    const orl = photosOf("orl");
    for (const classifier of ["nearest", "svm", "forest"]) {
      const faces = await createRecognizer({ method, classifier });
      const who = async (person, take) => names(await faces.identify(orl[person][take]));
      await faces.enroll("one", orl[4].slice(0, 4));
      assert.deepEqual([await who(4, 0), await who(5, 0)], [["one"], [null]]);
      await faces.enroll("two", orl[5].slice(0, 4));
      assert.deepEqual([await who(4, 1), await who(5, 1)], [["one"], ["two"]], classifier);
      for (const stranger of [0, 1, 2, 3, 6, 7, 8, 9]) assert.deepEqual(await who(stranger, 0), [null]);

      const reopened = await createRecognizer({ gallery: await faces.save({ plain: true }) });
      assert.equal(reopened.method, method);
      assert.deepEqual(await reopened.identify(orl[5][7]), await faces.identify(orl[5][7]));
      await faces.forget("one");
      assert.deepEqual([await who(4, 1), await who(5, 1)], [[null], ["two"]]);
    }
  });
}

test("strangers are named no more often as the gallery grows", needsData, async () => {
  const faces = await createRecognizer({ minFace: 0.3 });
  const people = photosOf("lfw/test").map(([first]) => first);
  const face = { x: 46, y: 40, width: 100, height: 120 };
  let [enrolled, threshold] = [0, Number.POSITIVE_INFINITY];
  for (const size of [10, 100, 500]) {
    for (; enrolled < size; enrolled++) await faces.enroll(`${enrolled}`, people[enrolled], { face }).catch(() => {});
    assert.ok((await faces.names()).length >= 0.97 * size);
    const found = (await Promise.all(people.slice(-100).map((photo) => faces.identify(photo)))).flat();
    assert.ok(found.length >= 97);
    assert.deepEqual(names(found).filter(Boolean), []);
    assert.ok(found[0].threshold < threshold);
    threshold = found[0].threshold;
  }
});

test("with several faces nothing is guessed, and a name is given once", needsData, async () => {
  const faces = await createRecognizer();
  const [first, second] = [await pixels(0, 0), await pixels(1, 0)];
  const both = sideBySide(first, place(second, { size: first }));
  await assert.rejects(faces.enroll("a", both), { code: "multiple-faces" });
  const [left, right] = (await faces.detect(both)).sort((a, b) => a.box.x - b.box.x);
  await faces.enroll("a", both, { face: left });
  await assert.rejects(faces.verify("a", both), { code: "multiple-faces" });
  assert.equal((await faces.verify("a", both, { face: right.box })).match, false);
  assert.equal((await faces.compare(first, both, { face: [undefined, left] })).match, true);

  const withBystander = sideBySide(first, place(second, { size: first, scale: 0.35 }));
  assert.equal((await faces.detect(withBystander)).length, 2);
  assert.equal((await faces.verify("a", withBystander)).match, true);
  const twice = await faces.identify(sideBySide(first, first));
  assert.deepEqual(twice.map(({ name, reason }) => name ?? reason).sort(), ["a", "seen-twice"]);
});

test("every call that takes `face` obeys it", needsData, async () => {
  const faces = await createRecognizer();
  const [large, other] = [await pixels(0, 0), await pixels(1, 0)];
  const [{ box }] = await faces.detect(other);
  const small = place(other, { size: large, scale: 0.6, from: centreOf(box) });
  const scene = sideBySide(large, small, place(large, { scale: 1e-3 }));
  await faces.enroll("largest", [scene, large], { face: "largest" });
  await faces.enroll("central", scene, { face: "central" });
  const [largest, central] = await faces.detect(scene);
  for (const [face, name, expected] of [
    ["largest", "largest", largest],
    ["central", "central", central],
    [central, "central", central],
  ]) {
    for (const call of ["detect", "align", "describe", "identify"]) {
      const found = await faces[call](scene, { face });
      assert.ok(found.length === 1 && overlap(found[0].box, expected.box) > 0.9, `${call}, ${name}`);
    }
    assert.deepEqual(names(await faces.identify(scene, { face })), [name]);
    assert.equal((await faces.verify("central", scene, { face })).match, name === "central");
    assert.equal((await faces.compare(scene, other, { face: [face, undefined] })).match, name === "central");
  }
  assert.deepEqual(await faces.detect(scene, { face: { x: 0, y: 0, width: 9, height: 9 } }), []);
  await assert.rejects(faces.detect(scene, { face: "first" }), { code: "bad-option" });
});

test("an enrolment is all or none, and reports what is doubtful", needsData, async () => {
  const faces = await createRecognizer();
  await assert.rejects(faces.enroll("a", [caltech(0, 0), pattern(0, 0)]), {
    code: "no-face",
    message: /^Image 1/,
    images: [1],
  });
  await assert.rejects(faces.enroll("a", []), { code: "bad-samples" });
  assert.deepEqual(await faces.names(), []);

  const good = await faces.enroll("a", [caltech(0, 0), caltech(0, 1), caltech(0, 0)]);
  assert.deepEqual([good.added, good.total], [2, 2]);
  assert.ok(good.samples.every((one) => !one.enrolledAs && !one.unlikeTheRest && !one.quality.flaws.length));
  const [small] = (await faces.enroll("b", place(await pixels(2, 0), { scale: 0.25 }))).samples;
  assert.ok(small.quality.flaws.includes("too-small"));
  assert.equal((await faces.enroll("b", caltech(1, 0), { force: true })).samples[0].unlikeTheRest, true);

  assert.equal((await faces.enroll("twin", [caltech(0, 0), caltech(0, 1)])).samples[0].enrolledAs, "a");
  const [{ name, reason, candidates }] = await faces.identify(caltech(0, 0));
  assert.deepEqual([name, reason, names(candidates)], [null, "ambiguous", ["a", "twin", "b"]]);
});

test("awkward names are each one person", needsData, async () => {
  const faces = await createRecognizer();
  const awkward = ["unknown", "__proto__", "<img onerror=alert(1)>", "=1+1", "Zo\u00eb", "007", "7"];
  for (const [person, name] of awkward.entries()) await faces.enroll(name, caltech(person, 0));
  await faces.enroll("Zoe\u0308", caltech(4, 1));
  const reopened = await createRecognizer({ gallery: await faces.save({ plain: true }) });
  assert.deepEqual(await reopened.names(), awkward);
  assert.deepEqual(names(await reopened.identify(caltech(1, 0))), ["__proto__"]);
  assert.deepEqual([await reopened.forget("Zoe\u0308"), await reopened.forget("Zo\u00eb")], [true, false]);
  for (const name of ["", " ", 7, "\ud800"])
    await assert.rejects(faces.enroll(name, caltech(0, 0)), { code: "bad-option" });
  await assert.rejects(faces.verify("constructor", caltech(0, 0)), { code: "unknown-name" });
});

test("an empty gallery names nobody, and a lower rate is stricter", needsData, async () => {
  const faces = await createRecognizer();
  const [{ name, candidates }] = await faces.identify(caltech(0, 0));
  assert.deepEqual([name, candidates], [null, []]);
  const threshold = async (options) => (await faces.compare(caltech(0, 0), caltech(0, 0), options)).threshold;
  assert.equal(await threshold(), await threshold({ falseMatchRate: 1e-4 }));
  assert.ok((await threshold({ falseMatchRate: 1e-6 })) < (await threshold()));
});

test("nonsense in the options is refused", async () => {
  const nonsense = [
    ...[0, -1, 1, Number.NaN, "1e-4"].map((falseMatchRate) => ({ falseMatchRate })),
    { minFace: 0 },
    { threshold: Number.NaN },
    { method: "neural", threshold: 0.4, falseMatchRate: 1e-3 },
    { method: "haar" },
    { falseMatchrate: 1e-6 },
    { store: "people", passphrase: "does not lock a store" },
    null,
  ];
  for (const options of nonsense)
    await assert.rejects(createRecognizer(options), { code: "bad-option" }, JSON.stringify(options));
  await assert.rejects(createRecognizer({ store: "people" }), { code: "unsupported" });
  await assert.rejects(createRecognizer({ model: { preset: "sface" } }), { code: "bad-model" });
  await assert.rejects(createRecognizer({ signal: AbortSignal.abort() }), { code: "cancelled" });
  await assert.rejects((await createRecognizer()).identify(pattern(0, 0), { falseMatchRate: 0 }), {
    code: "bad-option",
  });
});

test("calls are answered in order, up to dispose", needsData, async () => {
  const [faces, image] = [await createRecognizer(), await pixels(0, 0)];
  const calls = [
    faces.enroll("a", image),
    faces.names(),
    faces.forget("a"),
    faces.names(),
    faces.dispose(),
    faces.names(),
  ];
  image.data.fill(0);
  const settled = await Promise.allSettled(calls);
  const outcomes = settled.slice(1).map(({ value, reason }) => reason?.code ?? value);
  assert.deepEqual(outcomes, [["a"], true, [], undefined, "disposed"]);
});

test("a trained method gives its own pick, and the descriptor alone decides the name", needsData, async () => {
  const orl = photosOf("orl").slice(0, 12);
  const plain = await createRecognizer();
  for (const options of [{ method: "eigenfaces" }, { method: "fisherfaces" }, { classifier: "forest" }]) {
    const faces = await createRecognizer(options);
    assert.equal(faces.modelId, plain.modelId);
    for (const [person, own] of orl.slice(0, 6).entries()) await faces.enroll(`${person}`, own[0]);
    const found = [];
    for (const own of orl) found.push(...(await faces.identify(own[8])));
    assert.ok(found.every(({ pick }) => pick.distance > 0));
    assert.deepEqual(names(found.slice(6)), Array(6).fill(null));
    assert.ok(
      found.some(({ pick, candidates }) => pick.name !== candidates[0].name),
      JSON.stringify(options),
    );
    assert.ok(found.every(({ name }, person) => name === null || name === `${person}`));
    assert.equal((await faces.identify(orl[3][0]))[0].pick.name, "3");
  }
  await plain.enroll("a", orl[0][0]);
  await plain.enroll("b", orl[1][0]);
  assert.equal((await plain.identify(orl[0][1]))[0].pick, null);
});

test("a threshold or a curve that may be on another model's scale is never applied to the network", async () => {
  const curve = { rates: [1e-3, 1e-4], rows: [{ samples: 1, thresholds: [0.55, 0.45] }] };
  const fisherLbp = await createRecognizer({ method: "fisher-lbp" });
  const released = await fisherLbp.save({ plain: true });
  for (const scale of [{ curve }, { threshold: 0.45 }]) {
    for (const doubtful of [{}, { method: "eigenfaces" }, { classifier: "svm" }])
      await assert.rejects(createRecognizer({ ...scale, ...doubtful }), { code: "bad-option", message: /fisher-lbp/ });
    for (const [named, model] of [
      [{ method: "fisher-lbp" }, fisherLbp.modelId],
      [{ gallery: released }, fisherLbp.modelId],
      [{ method: "eigenfaces", model: { preset: "fisher-lbp" } }, fisherLbp.modelId],
      [{ method: "neural" }, "compact-1"],
    ])
      assert.equal((await createRecognizer({ ...scale, ...named })).modelId, model);
  }
  await createRecognizer({ curve: { ...curve, model: "compact-1" } });
  const foreign = { method: "neural", curve: { ...curve, model: fisherLbp.modelId } };
  await assert.rejects(createRecognizer(foreign), { code: "bad-option", message: /measured on/ });
});
