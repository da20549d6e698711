import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createRecognizer } from "ownface";
import { at } from "../../scripts/lib/shell.mjs";
import { galleryFile, headcount, randomDescriptor, shapeOf, templateOf } from "../support/gallery-file.mjs";

const shape = await shapeOf(await createRecognizer());
const someone = (name, ...seeds) => [name, seeds.map((seed) => randomDescriptor(shape.length, seed))];
const plain = galleryFile({ ...shape, people: [someone("first person", 1, 2), someone("Zoë", 3)] });
const PEOPLE = [
  { name: "first person", samples: 2 },
  { name: "Zoë", samples: 1 },
];
const faces = await createRecognizer({ gallery: plain });
const key = new Uint8Array(32).fill(7);
const peopleOf = async (options) => headcount(await (await createRecognizer(options)).people());

test("the plain format is the documented one", async () => {
  assert.deepEqual(headcount(await faces.people()), PEOPLE);
  assert.deepEqual(Buffer.from(await faces.save({ plain: true })), plain);
});

const golden = (name) => readFileSync(at("tests/fixtures/golden", name));
const SECRETS = { plain: {}, key: { key }, passphrase: { passphrase: "golden" } };

test("galleries saved in format 1 open whole, with their own method, and keep their ids", async () => {
  const fisherLbp = await shapeOf(await createRecognizer({ method: "fisher-lbp" }));
  const descriptor = (seed) => randomDescriptor(fisherLbp.length, seed);
  const first = await createRecognizer({ gallery: golden("gallery-1-plain.bin") });
  for (const [name, secret] of Object.entries(SECRETS)) {
    const opened = await createRecognizer({ gallery: golden(`gallery-1-${name}.bin`), ...secret });
    const again = await createRecognizer({ gallery: await opened.save({ plain: true }) });
    assert.deepEqual([again.method, again.modelId], ["fisher-lbp", fisherLbp.model]);
    assert.deepEqual(headcount(await again.people()), PEOPLE);
    assert.deepEqual(await again.people(), await first.people());
    assert.deepEqual(await again.samples("first person"), await first.samples("first person"));
    const known = { "first person": [1, 2], Zoë: [3] };
    for (const [person, seeds] of Object.entries(known)) {
      const faces = seeds.map((seed) => templateOf(fisherLbp.model, descriptor(seed)));
      assert.equal((await again.enroll(person, faces)).added, 0);
    }
  }
});

test("galleries and templates saved in their present formats open whole", async () => {
  for (const [name, secret] of Object.entries(SECRETS)) {
    const opened = await createRecognizer({ gallery: golden(`gallery-2-${name}.bin`), ...secret });
    assert.deepEqual(Buffer.from(await opened.save({ plain: true })), golden("gallery-2-plain.bin"));
    assert.deepEqual((await opened.people())[1].data, { room: 12 });
  }
  const pictured = await createRecognizer({ gallery: golden("gallery-2-pictures.bin") });
  assert.deepEqual(Buffer.from(await pictured.save({ plain: true })), golden("gallery-2-pictures.bin"));
  const [{ quality, picture }] = await pictured.samples("first person");
  assert.deepEqual([pictured.method, quality.size, picture.width, picture.data[5]], ["eigenfaces", 100, 112, 5]);
  const { distance } = await faces.compare(
    { template: `${golden("template-1.txt")}` },
    templateOf(shape.model, randomDescriptor(shape.length, 99)),
  );
  assert.ok(distance < 1e-6);
});

test("plain bytes come only when asked for", async () => {
  const unclear = [
    undefined,
    {},
    { passphrase: "" },
    { passphrase: undefined },
    { plain: "yes" },
    { plain: true, key },
    { key: key.subarray(1) },
    { key: null },
  ];
  for (const options of unclear) await assert.rejects(faces.save(options), { code: "bad-option" });
});

test("each kind of secret opens its own file and hides the names", async () => {
  const cryptoKey = await crypto.subtle.generateKey({ name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]);
  const secrets = [
    [{ passphrase: "caf\u00e9" }, { passphrase: "cafe\u0301" }, { passphrase: "cafe" }],
    [{ key }, { key }, { key: new Uint8Array(32) }],
    [{ key: cryptoKey }, { key: cryptoKey }, { passphrase: "x" }],
  ];
  for (const [secret, right, wrong] of secrets) {
    const gallery = await faces.save(secret);
    assert.ok(!Buffer.from(gallery).includes("first person"));
    assert.notDeepEqual(await faces.save(secret), gallery);
    assert.deepEqual(await peopleOf({ gallery, ...right }), PEOPLE);
    for (const other of [wrong, {}]) await assert.rejects(peopleOf({ gallery, ...other }), { code: "wrong-key" });
  }
});

test("a key that is wiped as soon as save returns still locks the file", async () => {
  const wiped = key.slice();
  const saving = faces.save({ key: wiped });
  wiped.fill(0);
  assert.deepEqual(await peopleOf({ gallery: await saving, key }), PEOPLE);
});

test("a plain file cannot stand in for an encrypted one", async () => {
  await assert.rejects(peopleOf({ gallery: plain, key }), { code: "bad-gallery", message: /not an encrypted/ });
});

test("a file that is cut short, altered or too new is refused", async () => {
  const sealed = Buffer.from(await faces.save({ key }));
  for (const [file, secret] of [
    [plain, {}],
    [sealed, { key }],
  ]) {
    for (const place of [0, 7, 8, 10, 11, 30, 45, file.length >> 1, file.length - 1]) {
      const altered = Buffer.from(file);
      altered[place] ^= 4;
      for (const gallery of [altered, file.subarray(0, place)]) {
        await assert.rejects(faces.import(gallery, secret), { code: "bad-gallery" });
      }
    }
  }
  const resealed = (place, value) => {
    const body = Buffer.from(sealed.subarray(0, -32)).fill(value, place, place + 1);
    return Buffer.concat([body, createHash("sha256").update(body).digest()]);
  };
  await assert.rejects(faces.import(resealed(20, sealed[20] ^ 1), { key }), { code: "wrong-key" });
  const tooNew = { code: "bad-gallery", message: /version 3.*Upgrade/ };
  await assert.rejects(faces.import(resealed(8, 3), { key }), tooNew);
  await assert.rejects(faces.import(galleryFile({ ...shape, people: [], version: 3 })), tooNew);
  assert.deepEqual(headcount(await faces.people()), PEOPLE);
});

test("a person whom anyone could match is refused, with the rest of the file", async () => {
  const zeros = Array(shape.length).fill(0);
  for (const descriptors of [[], [[]], [[0.6, 0.8]], [zeros], [zeros.map(() => 1)]]) {
    const gallery = galleryFile({ ...shape, people: [someone("sound", 9), ["unsound", descriptors]] });
    await assert.rejects(faces.import(gallery), { code: "bad-gallery" });
  }
  assert.deepEqual(headcount(await faces.people()), PEOPLE);
});

test("descriptors of another model are never taken in", async () => {
  const foreign = galleryFile({
    ...shape,
    method: "fisher-lbp",
    model: "another-model",
    people: [someone("other", 9)],
  });
  await assert.rejects(peopleOf({ gallery: foreign }), { code: "bad-gallery", message: /another-model/ });
  for (const method of ["lbph", "fisher-lbp", "eigenfaces"])
    await assert.rejects(peopleOf({ gallery: plain, method }), { code: "bad-gallery" });
});

test("import merges, and skips what is there already", async () => {
  const merged = await createRecognizer({ gallery: plain });
  await merged.import(galleryFile({ ...shape, people: [someone("Zoë", 3, 4), someone("third", 5)] }));
  assert.deepEqual(headcount(await merged.people()), [
    PEOPLE[0],
    { name: "Zoë", samples: 2 },
    { name: "third", samples: 1 },
  ]);
  await merged.erase();
  assert.deepEqual(await merged.names(), []);
});
