import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { createRecognizer } from "ownface";
import { at } from "../../scripts/lib/shell.mjs";
import { needsData } from "../support/data.mjs";
import { galleryFile, headcount, randomDescriptor, shapeOf } from "../support/gallery-file.mjs";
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
    page.evaluate(
      (bytes) => faces.import(new Uint8Array(bytes), { force: true }).catch((error) => error.code),
      personFile(...person),
    );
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

/** Puts back what release 0.1.0 wrote to IndexedDB, with its keys made extractable only to be recorded. */
async function restoreReleasedStore(name) {
  const recorded = JSON.parse(readFileSync(at("tests/fixtures/golden/store-1.json"), "utf8"));
  await (await blankTab()).evaluate(
    async ([name, { version, keys, revision, records }]) => {
      const opening = indexedDB.open(`ownface:${name}`, version);
      opening.onupgradeneeded = () => {
        for (const name of ["keys", "revision"]) opening.result.createObjectStore(name);
        opening.result.createObjectStore("records", { autoIncrement: true }).createIndex("person", "person");
      };
      (await done(opening)).close();
      const bytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
      const key = (text, algorithm, uses) => crypto.subtle.importKey("raw", bytes(text), algorithm, false, uses);
      const cipher = await key(keys.cipher, "AES-GCM", ["encrypt", "decrypt"]);
      const naming = await key(keys.naming, { name: "HMAC", hash: "SHA-256" }, ["sign"]);
      await table(name, "keys", (all) => all.put({ cipher, naming }, "keys"));
      await table(name, "revision", (all) => all.put(revision, "revision"));
      for (const { id, person, sealed } of records)
        await table(name, "records", (all) => all.add({ person: bytes(person).buffer, sealed: bytes(sealed) }, id));
    },
    [name, recorded],
  );
}

test("a store that release 0.1.0 wrote opens whole and unchanged, and can be edited", async () => {
  await restoreReleasedStore("golden");
  const [tab, other] = [await openTab("golden"), await openTab("golden")];
  const [before, people] = [await tab.records(), await tab.call("people")];
  assert.equal(await tab.page.evaluate(() => faces.method), "fisher-lbp");
  assert.deepEqual(headcount(people), [
    { name: "first person", samples: 3 },
    { name: "Zoë", samples: 1 },
  ]);
  assert.deepEqual([before.length, await other.call("people")], [3, people]);

  const samples = await tab.call("samples", "first person");
  await tab.call("rename", "first person", "renamed");
  assert.deepEqual(await other.call("people"), [{ ...people[0], name: "renamed" }, people[1]]);
  assert.deepEqual(await (await openTab("golden")).call("samples", "renamed"), samples);
  const after = await tab.records();
  assert.deepEqual([after.length, after[1]], [2, before[1]]);
});

test("each edit is stored whole, shows in other tabs, and leaves nothing of what it removed", async () => {
  const [tab, other] = [await openTab("edited"), await openTab("edited", { worker: false })];
  for (const [seed, name] of ["a", "b", "a", "c"].entries()) await tab.add(name, seed, 2);
  const size = async () => (await tab.records()).flat().length;
  const steps = [
    ["setData", "b", { room: 12 }],
    ["rename", "a", "z"],
    ["merge", "c", "b"],
    ["removeSample", (await tab.call("samples", "a"))[1].id],
  ];
  for (const step of steps) {
    const before = await size();
    await tab.call(...step);
    assert.deepEqual(await other.call("people"), await tab.call("people"), step[0]);
    if (step[0] === "removeSample") assert.ok((await size()) <= before - 2 * shape.length);
  }
  const people = await (await openTab("edited")).call("people");
  assert.deepEqual(
    people.map(({ name, samples, data }) => [name, samples, data]),
    [
      ["z", 3, null],
      ["c", 4, { room: 12 }],
    ],
  );
  assert.equal((await tab.records()).length, 2);
});

test("an edit that is cut off after its deletions changes nothing", async () => {
  const tab = await openTab("cut", { worker: false });
  await tab.add("someone", 1);
  const before = await tab.records();
  const code = await tab.page.evaluate(() => {
    const { add } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.add = () => {
      IDBObjectStore.prototype.add = add;
      throw new DOMException("cut off", "UnknownError");
    };
    return faces.rename("someone", "other").catch((error) => error.code);
  });
  assert.deepEqual([code, await tab.records(), await tab.call("names")], ["storage", before, ["someone"]]);
});

test("what is forgotten or renamed stays so when the same gallery is given again", async () => {
  const people = ["a", "b", "c"].map((name, seed) => [name, [randomDescriptor(shape.length, seed)]]);
  const reload = async (count) =>
    (await blankTab()).evaluateHandle(
      (bytes) => ownface.createRecognizer({ store: "seeded", gallery: new Uint8Array(bytes) }),
      [...galleryFile({ ...shape, people: people.slice(0, count) })],
    );
  await (await reload(2)).evaluate((faces) => faces.forget("a").then(() => faces.rename("b", "z")));
  assert.deepEqual(await (await reload(2)).evaluate((faces) => faces.names()), ["z"]);
  assert.deepEqual(await (await reload(3)).evaluate((faces) => faces.names()), ["z", "c"]);
});

test("one damaged record costs only itself", async () => {
  const tab = await openTab("damaged");
  for (const [seed, name] of ["a", "b", "c", "d"].entries()) await tab.add(name, seed);
  const outcome = await tab.page.evaluate(async () => {
    const record = await table("damaged", "records", (all) => all.get(2));
    record.sealed[20] ^= 1;
    await table("damaged", "records", (all) => all.put(record, 2));
    const { message } = await ownface.createRecognizer({ store: "damaged" }).catch((error) => error);
    await ownface.forgetInStore("damaged", "d");
    return [/^1 of the store's 4 records.*repairStore/.test(message), await ownface.repairStore("damaged")];
  });
  assert.deepEqual(outcome, [true, { kept: 2, lost: 1 }]);
  for (const each of [tab, await openTab("damaged")]) assert.deepEqual(await each.call("names"), ["a", "c"]);
});

test("a dropped connection or a key that reads as null is tried again, and never blamed on the store", async () => {
  const tab = await openTab("flaky", { worker: false });
  await tab.add("someone", 1);
  const before = await tab.records();
  const outcomes = await tab.page.evaluate(async () => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) {
      IDBDatabase.prototype.transaction = transaction;
      this.close();
      return transaction.apply(this, args);
    };
    const afterDrop = await faces.names();

    const result = Object.getOwnPropertyDescriptor(IDBRequest.prototype, "result");
    let nulls = 1;
    Object.defineProperty(IDBRequest.prototype, "result", {
      get() {
        const value = result.get.call(this);
        return value?.cipher && nulls-- > 0 ? null : value;
      },
    });
    const open = () => ownface.createRecognizer({ store: "flaky", worker: false });
    const afterNull = await (await open()).names();
    nulls = Number.POSITIVE_INFINITY;
    const failures = [await open().catch((error) => error), await ownface.repairStore("flaky").catch((error) => error)];
    return [afterDrop, afterNull, failures.map(({ code, message }) => [code, /erase/i.test(message)])];
  });
  assert.deepEqual(outcomes, [["someone"], ["someone"], Array(2).fill(["storage", false])]);
  assert.deepEqual(await tab.records(), before);
});

test("a full quota fails an enrolment, keeps the rest, and still lets people be forgotten", async (t) => {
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
    [personFile("fits", 1), personFile("too much", 2, 1200)],
  );
  assert.deepEqual(outcome, ["storage", true, ["fits"], ["fits"]]);

  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(fresh.url).origin, quotaSize: 1 });
  const forgetting = await fresh.page.evaluate(
    async (large) => {
      const { createRecognizer } = await import("/ownface/browser/index.js");
      const [faces, other] = [await createRecognizer({ store: "full" }), await createRecognizer({ store: "full" })];
      // This makes the browser look at the quota again.
      await faces.import(new Uint8Array(large)).catch(() => {});
      const { code } = await faces.setData("fits", 1).catch((error) => error);
      return [code, await faces.forget("fits"), await other.names()];
    },
    personFile("too much", 2, 1200),
  );
  assert.deepEqual(forgetting, ["storage", true, []]);
});
