import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { needsData, shared } from "../support/data.mjs";
import { GROUP_PHOTO, openDemo, photosOf } from "../support/demo.mjs";

const SFACE = shared("models/face_recognition_sface_2021dec_int8bq.onnx");

/** How many records each of the browser's databases holds, leaving out the empty ones. */
const storedRecords = (page) =>
  page.evaluate(async () => {
    const settled = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const counts = {};
    for (const { name } of await indexedDB.databases()) {
      const database = await settled(indexedDB.open(name));
      const count = await settled(database.transaction("records").objectStore("records").count());
      if (count) counts[name.split("/").at(-1)] = count;
      database.close();
    }
    return counts;
  });

test("people are kept, exported, imported and forgotten under every method", needsData, async (t) => {
  const demo = await openDemo(t, { modelFolders: [shared("models")] });
  const { page, press, see, choose, names, useMethod } = demo;
  const ada = photosOf("p01");
  let exported;

  await t.test("one enrolment reaches every store but the one that keeps pictures", async () => {
    await choose("Choose photos", ada.slice(0, 3));
    await page.getByLabel("All these photos").check();
    await demo.enrol("Ada");
    assert.deepEqual(await storedRecords(page), { compact: 1, "fisher-lbp": 1, lbph: 1, neural: 1 });
  });

  await t.test("every method then names her", async () => {
    // At the default rate, LBPH wants a photo that is nearer than this to the mean of her three.
    await page.locator("#rate").selectOption("1e-2");
    for (const method of ["eigenfaces", "fisherfaces", "neural", "lbph", "fisher-lbp", "compact"]) {
      await useMethod(method);
      await choose("Choose photos", ada[1]);
      await see(".box.known", "Ada");
      await see("#keeping", method.endsWith("faces") ? "small grey crop" : "not as pictures");
    }
    assert.deepEqual(await storedRecords(page), { compact: 1, "fisher-lbp": 1, lbph: 1, neural: 1, crops: 1 });
  });

  await t.test("a stricter rate lowers the threshold", async () => {
    const threshold = async (rate) => {
      await page.locator("#rate").selectOption(rate);
      return Number(/threshold of ([\d.]+)/.exec(await page.locator("#faces small").textContent())[1]);
    };
    assert.ok((await threshold("1e-2")) > (await threshold("1e-6")));
  });

  await t.test("after a reload, a method that lacks someone says so", async () => {
    await choose("Choose photos", photosOf("p02")[0]);
    await demo.enrol("Grace");
    await page.reload();
    await see("#people li", "Ada3 samples");
    await useMethod("eigenfaces");
    await see("#people li", "GraceEnrol again");
    await useMethod("lbph");
    await see("#people li", "Grace1 sample");
  });

  await t.test("the export is encrypted, under a passphrase typed twice", async () => {
    await press("Export");
    await page.locator("#passphrase").fill("correct horse");
    await page.locator("#passphrase-again").fill("correct house");
    await page.keyboard.press("Enter");
    await see("#dialog-problem", "differ");
    await demo.checkAccess();
    await page.locator("#passphrase-again").fill("correct horse");
    exported = await demo.save(() => page.keyboard.press("Enter"));
    assert.ok(!readFileSync(exported).includes("Grace"));
  });

  await t.test("forgetting reaches every store", async () => {
    await press("Forget Ada");
    await see("#news", "Forgot Ada");
    assert.deepEqual(await storedRecords(page), { compact: 1, "fisher-lbp": 1, lbph: 1, neural: 1 });
    await page.reload();
    await see("#people li", "Grace");
    assert.deepEqual(await names(), ["Grace"]);
  });

  await t.test("erasing leaves nothing", async () => {
    await press("Erase everything");
    await press("Erase");
    await see("#no-people", "Nobody");
    assert.deepEqual(await storedRecords(page), {});
    assert.equal(await page.evaluate(() => localStorage.length), 0);
  });

  await t.test("the import wants the right passphrase, and brings its method along", async () => {
    await choose("Import", exported);
    await page.locator("#passphrase").fill("wrong");
    await page.keyboard.press("Enter");
    await see("#dialog-problem", "not this file's passphrase");
    await page.locator("#passphrase").fill("correct horse");
    await page.keyboard.press("Enter");
    await see("#news", "Imported 2 people under LBPH");
    await page.locator("#rate").selectOption("1e-2");
    await choose("Choose photos", ada[1]);
    await see(".box.known", "Ada");
    assert.deepEqual(demo.faults, []);
  });
});

test("the neural model can be picked as a file, and outlasts a reload", needsData, async (t) => {
  const { page, press, see, choose, enrol } = await openDemo(t);
  await choose("Choose photos", photosOf("p01")[0]);
  await enrol("Ada");
  await page.locator("#method").selectOption("neural");
  await page.getByLabel("Model file").setInputFiles(shared("models/mobileface_v2.onnx"));
  await press("Use this model");
  await see("#dialog-problem", "is not SFace");
  await page.getByLabel("Model file").setInputFiles(SFACE);
  await press("Use this model");
  await see("#method-note", "deep network");
  await page.reload();
  await choose("Choose photos", photosOf("p01")[4]);
  await see(".box.known", "Ada");
  assert.equal(await page.locator("#method").inputValue(), "neural");
});

test("photos and names as visitors bring them", async (t) => {
  const demo = await openDemo(t);
  const { page, see, choose, enrol, names } = demo;
  const bytes = [...readFileSync(GROUP_PHOTO)];
  const hand = (how) =>
    page.evaluate(
      ([how, bytes]) => {
        const files = new DataTransfer();
        files.items.add(new File([Uint8Array.from(bytes)], `${how}.jpg`));
        const settings = { dataTransfer: files, clipboardData: files, bubbles: true };
        document.body.dispatchEvent(how === "drop" ? new DragEvent(how, settings) : new ClipboardEvent(how, settings));
      },
      [how, bytes],
    );

  for (const how of ["drop", "paste"]) {
    await t.test(`a file that is no image is named, and a ${how} then works`, async () => {
      await choose("Choose photos", { name: "page.jpg", mimeType: "image/jpeg", buffer: Buffer.from("<html></html>") });
      await see("#problem", "page.jpg");
      await hand(how);
      await see("#faces li", "3 · Stranger");
    });
  }

  await t.test("the keyboard picks one face of a group", async () => {
    await page.locator("#faces input").first().check();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Tab");
    await page.keyboard.type("<img src=x onerror=alert(1)>\n");
    await see(".box.known", "2 · <img src=x onerror=alert(1)>");
    await demo.isIdle();
    await demo.checkAccess();
  });

  await t.test("each odd name is one person, and stays text", async () => {
    const odd = ["unknown", "__proto__", "=1+1", "007", "Zo\u00eb"];
    for (const name of [...odd, "Zoe\u0308"]) await enrol(name);
    await page.reload();
    await see("#people li", "007");
    assert.deepEqual(await names(), ["<img src=x onerror=alert(1)>", ...odd]);
    assert.deepEqual(await page.locator("#unlock-name option").allTextContents(), await names());
    assert.equal(await page.locator('img[src="x"]').count(), 0);
  });
});

test("one click tries everything, on the photos of the face-api package when there are no data sets", async (t) => {
  const demo = await openDemo(t, {
    data: join(GROUP_PHOTO, "nothing"),
    context: { viewport: { width: 320, height: 640 } },
  });
  await demo.checkAccess();
  await demo.press("Try sample photos");
  await demo.see("#news", "Enrolled 3 sample people");
  await demo.see(".box.known", "Person 3");
  assert.ok(await demo.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await demo.go("Unlock");
  await demo.press("Try it with the photo");
  await demo.see("#lock", "Still locked");
  assert.deepEqual(demo.faults, []);
});
