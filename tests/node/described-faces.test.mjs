// Described faces and templates in place of images, and galleries that are edited or moved.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createRecognizer } from "ownface";
import { byPerson, dataSet, needsData, SFACE } from "../support/data.mjs";
import { randomDescriptor, takeOf, templateOf } from "../support/gallery-file.mjs";

const caltech = (person, take) => [...byPerson(dataSet("caltech")).values()][person][take].image;
const madeUp = (person, take = 0) => templateOf("compact-1", takeOf(128, person, take));

for (const method of ["neural", "fisher-lbp", "lbph", "eigenfaces"]) {
  test(`under ${method}, a described face and its template decide as the photo does`, needsData, async () => {
    const [byPhoto, byData] = [await createRecognizer({ method }), await createRecognizer({ method })];
    const describe = async (photo) => (await byData.describe(photo, { face: "largest" }))[0];
    for (const person of [0, 1]) {
      const photos = [caltech(person, 0), caltech(person, 1)];
      await byPhoto.enroll(`${person}`, photos, { face: "largest" });
      await byData.enroll(`${person}`, await Promise.all(photos.map(describe)));
    }
    for (const photo of [caltech(0, 2), caltech(2, 0)]) {
      const [face, options] = [await describe(photo), { face: "largest" }];
      const [identified] = await byPhoto.identify(photo, options);
      assert.deepEqual(await byData.identify(face), [{ ...face, ...identified }]);
      for (const data of [face, JSON.parse(JSON.stringify({ template: face.template }))]) {
        assert.deepEqual(await byData.verify("0", data), await byPhoto.verify("0", photo, options));
        const other = caltech(0, 3);
        assert.deepEqual(await byData.compare(data, other, options), await byPhoto.compare(photo, other, options));
        const [{ name, distance, threshold }] = await byData.identify(data);
        assert.deepEqual([name, distance, threshold], [identified.name, identified.distance, identified.threshold]);
      }
    }
  });
}

test("a template that is damaged, or another model's, is refused", async () => {
  const [faces, { template }] = [await createRecognizer(), madeUp(1)];
  const changed = template.slice(0, 99) + (template[99] === "A" ? "B" : "A") + template.slice(100);
  for (const wrong of [
    ...[changed, template.slice(0, -4), "", "not a template", 7].map((template) => ({ template })),
    { descriptor: new Float32Array(128) },
    templateOf("compact-1", Array(128).fill(0)),
    templateOf("compact-1", randomDescriptor(64, 1)),
    templateOf("another", randomDescriptor(128, 1)),
  ]) {
    await assert.rejects(faces.compare({ template }, wrong), { code: "bad-template" });
    await assert.rejects(faces.enroll("a", wrong), { code: "bad-template" });
    await assert.rejects(faces.identify(wrong), { code: "bad-template" });
  }
  await assert.rejects(faces.compare({ template }, { template }, { falseMatchrate: 1 }), { code: "bad-option" });
});

test("strangerRate is the false match rate at which a comparison would just match", async () => {
  const faces = await createRecognizer();
  const { strangerRate, match } = await faces.compare(madeUp(1), madeUp(1, 1));
  assert.ok(match && strangerRate < 1e-6);
  const at = async (falseMatchRate) => (await faces.compare(madeUp(1), madeUp(1, 1), { falseMatchRate })).match;
  assert.deepEqual([await at(strangerRate * 1.1), await at(strangerRate / 1.1)], [true, false]);
  assert.ok((await faces.compare(madeUp(1), madeUp(2))).strangerRate > 0.05);
});

test("people keep their id through edits, and their data through a save", async () => {
  const faces = await createRecognizer();
  const { samples } = await faces.enroll("Zo\u00eb", [madeUp(1), madeUp(1, 1)]);
  await faces.enroll("again", madeUp(1, 2));
  const [{ id }] = await faces.people();
  assert.equal((await faces.identify(madeUp(1, 3)))[0].reason, "ambiguous");

  const data = { room: 12, tags: ["<b>", null] };
  await faces.setData("Zoe\u0308", data);
  await faces.rename("Zoe\u0308", "__proto__");
  await faces.merge("__proto__", "again");
  assert.deepEqual([await faces.removeSample(samples[0].id), await faces.removeSample(samples[0].id)], [true, false]);
  const reopened = await createRecognizer({ gallery: await faces.save({ plain: true }) });
  assert.deepEqual(await reopened.people(), [{ id, name: "__proto__", samples: 2, data }]);
  assert.deepEqual((await reopened.samples("__proto__"))[0], { id: samples[1].id, quality: samples[1].quality });
  assert.equal((await reopened.identify(madeUp(1, 3)))[0].name, "__proto__");

  for (const [data, code] of [
    [undefined, "bad-option"],
    [1n, "bad-option"],
    ["x".repeat(100_000), "too-large"],
  ])
    await assert.rejects(faces.setData("__proto__", data), { code });
  for (const call of ["rename", "merge", "setData", "samples"])
    await assert.rejects(faces[call]("nobody", "x"), { code: "unknown-name" });
});

test("an enrolment cannot put two people under one name", needsData, async () => {
  for (const options of [{}, { model: SFACE }]) {
    const faces = await createRecognizer(options);
    const photosOf = (person) => [0, 1, 2].map((take) => caltech(person, take));
    await assert.rejects(faces.enroll("Ada", [...photosOf(0), ...photosOf(1)]), { code: "mixed-people" });
    assert.deepEqual(await faces.names(), []);
    await faces.enroll("Ada", caltech(0, 0));
    await assert.rejects(faces.enroll("Ada", [caltech(0, 1), caltech(1, 0)]), { code: "mixed-people", images: [1] });
    assert.equal((await faces.verify("Ada", caltech(1, 1))).match, false);
    assert.equal((await faces.enroll("Ada", caltech(1, 0), { force: true })).total, 2);
  }
});

test("an import reports each clash before anything changes", async () => {
  const [here, there] = [await createRecognizer(), await createRecognizer()];
  await Promise.all([here.enroll("Ann", madeUp(1)), here.enroll("Robert", madeUp(2))]);
  await Promise.all([there.enroll("Ann", madeUp(3)), there.enroll("Bob", madeUp(2, 1)), there.enroll("Cy", madeUp(4))]);
  const [before, file] = [await here.people(), await there.save({ plain: true })];
  const clashes = [
    { name: "Ann", enrolledAs: null },
    { name: "Bob", enrolledAs: "Robert" },
  ];
  await assert.rejects(here.import(file), { code: "clash", clashes, message: /"Bob" is enrolled here as "Robert"/ });
  await assert.rejects(here.import(file, { rename: { Anne: "x" } }), { code: "bad-option" });
  assert.deepEqual(await here.people(), before);
  await here.import(file, { rename: { Ann: "Ann B.", Bob: "Robert" } });
  const people = (await here.people()).map(({ name, samples }) => `${name} ${samples}`);
  assert.deepEqual(people, ["Ann 1", "Robert 2", "Ann B. 1", "Cy 1"]);
});

test(
  "a gallery that kept its pictures moves to any other model, and one that did not is refused",
  needsData,
  async () => {
    const [keeping, plain] = [await createRecognizer({ keepPictures: true }), await createRecognizer()];
    for (const faces of [keeping, plain]) await faces.enroll("Ada", [caltech(0, 0), caltech(0, 1), caltech(0, 2)]);
    await keeping.setData("Ada", [1]);
    const [{ picture }] = await keeping.samples("Ada");
    assert.deepEqual(picture, (await keeping.align(caltech(0, 0), { face: "largest" }))[0].image);
    assert.ok(!("picture" in (await plain.samples("Ada"))[0]));

    const file = await keeping.save({ plain: true });
    for (const options of [{ model: SFACE }, { method: "fisher-lbp" }, { method: "lbph", keepPictures: true }]) {
      const [faces, steps] = [await createRecognizer(options), []];
      await assert.rejects(faces.import(await plain.save({ plain: true })), {
        code: "bad-gallery",
        message: /keepPictures/,
      });
      await faces.import(file, { onProgress: ({ done, total }) => steps.push(done / total) });
      assert.deepEqual([await faces.people(), steps], [await keeping.people(), [1 / 3, 2 / 3, 1]]);
      assert.equal("picture" in (await faces.samples("Ada"))[0], options.keepPictures === true);
      // At the default rate, LBPH refuses most true photos.
      const verify = (photo) => faces.verify("Ada", photo, { falseMatchRate: 1e-2 });
      const verdicts = [await verify(caltech(0, 1)), await verify(caltech(1, 0))];
      assert.deepEqual([verdicts[0].match, verdicts[1].match], [true, false], JSON.stringify(options));
    }
  },
);

test("landmarks come when they are asked for, in the image's pixels", needsData, async () => {
  const faces = await createRecognizer();
  assert.ok(!("landmarks" in (await faces.detect(caltech(0, 0)))[0]));
  for (const call of ["detect", "align", "describe", "identify"]) {
    const [{ landmarks, keypoints }] = await faces[call](caltech(0, 0), { landmarks: true });
    assert.deepEqual([landmarks.length, landmarks[1]], [468, keypoints.nose]);
  }
});

test("a sample that is enrolled again gains the picture that it lacked, and keeps its id", async () => {
  const picture = { data: new Uint8Array(112 * 112 * 3).fill(90), width: 112, height: 112 };
  const faces = await createRecognizer({ keepPictures: true });
  const [first, second] = [madeUp(1, 0), madeUp(1, 1)];
  const { samples } = await faces.enroll("Ada", first);
  const { added } = await faces.enroll("Ada", [{ ...first, picture }, second]);
  const [kept, bare] = await faces.samples("Ada");
  assert.deepEqual([added, kept.id, kept.picture.data[0], bare.picture], [1, samples[0].id, 90, undefined]);
});
