import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { createRecognizer } from "ownface";
import { at } from "../../scripts/lib/shell.mjs";
import { needsData } from "../support/data.mjs";
import { galleryFile, randomDescriptor, shapeOf } from "../support/gallery-file.mjs";
import { openPage } from "../support/page.mjs";

const { context, url, close } = await openPage();
after(close);
const shape = await shapeOf(await createRecognizer());

/** A gallery of one made-up person. Importing it takes the same path to the store as enrolling. */
const personFile = (name, seed, samples = 1) => [
  ...galleryFile({
    ...shape,
    people: [[name, Array.from({ length: samples }, (_, i) => randomDescriptor(shape.length, 1000 * seed + i))]],
  }),
];

/** A tab with `ownface`, `open(options)`, which sets `faces`, and `raw(store)`, which opens the database. */
async function blankTab() {
  const page = await context.newPage();
  await page.goto(url);
  await page.evaluate(async () => {
    globalThis.ownface = await import("/ownface/browser/index.js");
    globalThis.done = (request) =>
      new Promise((resolve, reject) =>
        Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }),
      );
    globalThis.table = async (store, name, use) => {
      const database = await done(indexedDB.open(`ownface:${store}`));
      return done(use(database.transaction(name, "readwrite").objectStore(name))).finally(() => database.close());
    };
  });
  return page;
}

async function openTab(store, options) {
  const page = await blankTab();
  const code = await page.evaluate(
    (options) =>
      ownface.createRecognizer(options).then(
        (faces) => void Object.assign(globalThis, { faces }),
        (error) => error.code,
      ),
    { store, ...options },
  );
  const call = (method, ...args) => page.evaluate(([method, args]) => faces[method](...args), [method, args]);
  const add = (...person) =>
    page.evaluate((bytes) => faces.import(new Uint8Array(bytes)).catch((error) => error.code), personFile(...person));
  const records = () =>
    page.evaluate(
      async (store) => (await table(store, "records", (all) => all.getAll())).map(({ sealed }) => [...sealed]),
      store,
    );
  return { page, code, call, add, records };
}

test("an enrolment outlives its tab, and is forgotten in every tab at once", needsData, async () => {
  const usePhoto = (tab, method, take) =>
    tab.page.evaluate(
      async ([method, take]) => {
        const photo = await (await fetch(`/shared/data/caltech/p01/image_000${take}.jpg`)).blob();
        return faces[method]("someone", photo).catch((error) => error.code);
      },
      [method, take],
    );
  const first = await openTab("photos", { method: "fisherfaces" });
  await usePhoto(first, "enroll", 1);
  await first.page.close();
  const [second, third] = [await openTab("photos"), await openTab("photos")];
  assert.equal(await second.page.evaluate(() => faces.method), "fisherfaces");
  assert.equal((await usePhoto(second, "verify", 2)).match, true);
  await third.call("forget", "someone");
  assert.equal(await usePhoto(second, "verify", 2), "unknown-name");
});

test("records are encrypted under keys that cannot be exported, and earlier ones are not rewritten", async () => {
  const tab = await openTab("secret");
  await tab.add("a private name", 1);
  const [before] = await tab.records();
  await tab.add("another", 2);
  assert.deepEqual((await tab.records())[0], before);
  assert.ok(!Buffer.from(before).includes("private") && !Buffer.from(before).includes("OWNFACE"));
  const extractable = await tab.page.evaluate(async () =>
    Object.values(await table("secret", "keys", (keys) => keys.get("keys"))).map((key) => key.extractable),
  );
  assert.deepEqual(extractable, [false, false]);
});

test("two tabs that write at once lose nothing", async () => {
  const tabs = [await openTab("shared"), await openTab("shared", { worker: false })];
  await Promise.all(Array.from({ length: 20 }, (_, i) => tabs[i % 2].add(i < 16 ? `person ${i}` : "common", i)));
  for (const tab of [...tabs, await openTab("shared")]) {
    const people = await tab.call("people");
    assert.equal(people.length, 17);
    assert.equal(people.find(({ name }) => name === "common").samples, 4);
  }
  await tabs[0].call("forget", "common");
  assert.equal((await tabs[1].records()).length, 16);
  assert.equal((await tabs[1].call("names")).length, 16);
});

test("a tab that closes while writing keeps all that it acknowledged", async () => {
  const tab = await openTab("closing");
  const acknowledged = [];
  const writes = Array.from({ length: 40 }, (_, i) =>
    tab.add(`person ${i}`, i, 20).then(
      () => acknowledged.push(`person ${i}`),
      () => {},
    ),
  );
  await writes[4];
  await tab.page.close();
  const people = await (await openTab("closing")).call("people");
  assert.ok(acknowledged.length >= 5 && acknowledged.every((name) => people.some((person) => person.name === name)));
  assert.ok(people.every(({ samples }) => samples === 20));
});

test("erase deletes the database, and other tabs carry on", async () => {
  const [first, second] = [await openTab("erased"), await openTab("erased")];
  await first.add("gone", 1);
  await second.call("erase");
  const databases = await second.page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name));
  assert.ok(!databases.includes("ownface:erased"));
  await first.add("later", 2);
  for (const tab of [first, second]) assert.deepEqual(await tab.call("names"), ["later"]);
});

test("a store that is damaged, newer or of another method is refused and left alone", async () => {
  const tab = await openTab("kept");
  await tab.add("someone", 1);
  assert.equal((await openTab("kept", { method: "lbph" })).code, "bad-gallery");
  assert.deepEqual(await (await openTab("kept")).call("names"), ["someone"]);

  await tab.page.evaluate(async () => {
    const record = await table("kept", "records", (all) => all.get(1));
    record.sealed[20] ^= 1;
    await table("kept", "records", (all) => all.put(record, 1));
    (await done(indexedDB.open("ownface:newer", 2))).close();
  });
  const damaged = await tab.records();
  assert.deepEqual([(await openTab("kept")).code, (await openTab("newer")).code], ["bad-gallery", "bad-gallery"]);
  assert.deepEqual(await tab.records(), damaged);
  await tab.page.evaluate(() => ownface.eraseStore("kept"));
  assert.deepEqual(await (await openTab("kept")).call("names"), []);
});

test("a store written in layout 1 still opens", async () => {
  const plain = [...readFileSync(at("tests/fixtures/golden/gallery-1-plain.bin"))];
  await (await blankTab()).evaluate(async (plain) => {
    const opening = indexedDB.open("ownface:golden", 1);
    opening.onupgradeneeded = () => {
      for (const name of ["keys", "revision"]) opening.result.createObjectStore(name);
      opening.result.createObjectStore("records", { autoIncrement: true }).createIndex("person", "person");
    };
    (await done(opening)).close();
    const cipher = await crypto.subtle.generateKey({ name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]);
    const naming = await crypto.subtle.generateKey({ name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
    const [person, iv] = [
      await crypto.subtle.sign("HMAC", naming, new TextEncoder().encode("Zoë")),
      new Uint8Array(12),
    ];
    const encrypted = await crypto.subtle.encrypt(
      { name: "AES-GCM", iv, additionalData: person },
      cipher,
      new Uint8Array(plain),
    );
    await table("golden", "keys", (keys) => keys.put({ cipher, naming }, "keys"));
    await table("golden", "revision", (revision) => revision.put("first", "revision"));
    await table("golden", "records", (all) =>
      all.add({ person, sealed: new Uint8Array([...iv, ...new Uint8Array(encrypted)]) }),
    );
  }, plain);
  assert.deepEqual(await (await openTab("golden")).call("save", { plain: true }), new Uint8Array(plain));
});

test("a full quota fails the enrolment and keeps the rest", async (t) => {
  // The browser remembers how much room an origin had, so this one starts afresh.
  const fresh = await openPage();
  t.after(fresh.close);
  const session = await fresh.context.newCDPSession(fresh.page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(fresh.url).origin, quotaSize: 100_000 });
  const outcome = await fresh.page.evaluate(
    async ([small, large]) => {
      const { createRecognizer } = await import("/ownface/browser/index.js");
      const faces = await createRecognizer({ store: "full", gallery: new Uint8Array(small) });
      const { code, message } = await faces.import(new Uint8Array(large)).catch((error) => error);
      return [
        code,
        /full/.test(message),
        await faces.names(),
        await (await createRecognizer({ store: "full" })).names(),
      ];
    },
    [personFile("fits", 1), personFile("too much", 2, 600)],
  );
  assert.deepEqual(outcome, ["storage", true, ["fits"], ["fits"]]);
});
