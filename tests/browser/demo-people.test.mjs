import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { at } from "../../scripts/lib/shell.mjs";
import { needsData, SFACE, shared } from "../support/data.mjs";
import { GROUP_PHOTO, openDemo, photosOf, storedRecords, visitor } from "../support/demo.mjs";

test("one list of people serves every method, and is exported, imported and erased", needsData, async (t) => {
  const demo = await openDemo(t, { modelFolders: [shared("models")] });
  const { page, press, see, choose, names, useMethod } = demo;
  const [ada, grace] = [photosOf("p01"), photosOf("p02")];
  let exported;

  await t.test("an enrolment stores no picture, and another method asks for them first", async () => {
    await choose("Choose photos", grace[0]);
    await demo.enrol("Earlier");
    await page.reload();
    await choose("Choose photos", ada.slice(0, 3));
    await page.getByLabel("All these photos").check();
    await demo.enrol("Ada");
    await see("#keeping", "no pictures");
    await page.locator("#method").selectOption("lbph");
    await see("#dialog-text", "keep a small picture");
    await press("Cancel");
    await see("#method-note", "own small network");
    assert.equal(await page.locator("#method").inputValue(), "compact");
  });

  await t.test("once they are kept, every method names her, after a reload too", async () => {
    // At the default rate, LBPH wants a photo that is nearer than this to the mean of her three.
    await page.locator("#rate").selectOption("1e-2");
    await useMethod("eigenfaces");
    await page.reload();
    await see("#people li", "Ada3 samples");
    await see("#people li", "EarlierEnrol again");
    assert.deepEqual([await page.inputValue("#method"), await page.inputValue("#rate")], ["eigenfaces", "1e-2"]);
    for (const method of ["fisherfaces", "neural", "lbph", "fisher-lbp", "compact", "eigenfaces"]) {
      await useMethod(method);
      await choose("Choose photos", ada[1]);
      await see(".box.known", "Ada");
    }
    await see("#keeping", "small picture");
    assert.deepEqual(await storedRecords(page), { compact: 2 });
  });

  await t.test("someone whom the method cannot use can be forgotten", async () => {
    await press("Forget Earlier");
    await see("#news", "Forgot Earlier");
    assert.deepEqual([await names(), await storedRecords(page)], [["Ada"], { compact: 1 }]);
  });

  await t.test("Eigenfaces show their own pick beside the final answer, which for a stranger is none", async () => {
    await see("#faces .pick", "need two people");
    await choose("Choose photos", grace[0]);
    await demo.enrol("Grace");
    await see("#faces .known .pick", "Eigenfaces, trained on this device, pick Grace");
    await choose("Choose photos", photosOf("p04")[0]);
    await see("#faces .stranger .pick", /pick (Ada|Grace) at \d/);
  });

  await t.test("a stricter rate lowers the threshold", async () => {
    const threshold = async () => Number(/threshold of ([\d.]+)/.exec(await page.textContent("#faces"))[1]);
    const lenient = await threshold();
    await page.locator("#rate").selectOption("1e-6");
    await page.locator("#faces", { hasNotText: `threshold of ${lenient.toFixed(2)}` }).waitFor();
    assert.ok((await threshold()) < lenient);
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

  await t.test("erasing leaves nothing", async () => {
    await press("Erase everything");
    await press("Erase");
    await see("#news", "erased");
    assert.deepEqual([await names(), await storedRecords(page)], [[], {}]);
    assert.equal(await page.evaluate(() => localStorage.length), 0);
    assert.equal(await page.inputValue("#method"), "compact");
  });

  await t.test("Cancel during an import imports nothing", async () => {
    await choose("Import", exported);
    await page.locator("#passphrase").fill("correct horse");
    const reading = page.waitForEvent("worker").then((worker) => once(worker, "close"));
    await page.locator("#dialog-confirm").evaluate((confirm) => {
      confirm.click();
      document.querySelector("#dialog-cancel").click();
    });
    await reading;
    await choose("Choose photos", ada[1]);
    await see("#faces", "Nobody is enrolled");
    assert.deepEqual([await names(), await storedRecords(page)], [[], {}]);
  });

  await t.test("the import wants the right passphrase", async () => {
    await choose("Import", exported);
    await page.locator("#passphrase").fill("wrong");
    await page.keyboard.press("Enter");
    await see("#dialog-problem", "not this file's passphrase");
    await page.locator("#passphrase").fill("correct horse");
    await page.keyboard.press("Enter");
    await see("#news", "Imported 2 people");
    await see(".box.known", "Ada");
    assert.deepEqual(demo.faults, []);
  });
});

test("people are renamed, merged, relieved of a sample, and forgotten with an undo", async (t) => {
  const demo = await openDemo(t, { context: { viewport: { width: 360, height: 700 } } });
  const { page, press, see, names } = demo;
  await demo.enrolGroup(["Ada", "Grace", "Third"]);
  const unfold = (name) => page.locator("#people summary", { hasText: name }).click();

  await t.test("a rename refuses a name that is taken", async () => {
    await unfold("Third");
    await press("Rename Third");
    await page.getByLabel("New name").fill("Ada");
    await press("Rename");
    await see("#dialog-problem", "Somebody is called Ada already");
    await page.getByLabel("New name").fill("Zo\u00eb");
    await press("Rename");
    await see("#faces li", "3 · Zo\u00eb");
  });

  await t.test("a merge joins the samples, and one of them can be removed", async () => {
    await unfold("Zo\u00eb");
    await press("Merge Zo\u00eb");
    await page.getByLabel("Is the same person as").selectOption("Grace");
    await press("Merge");
    await see("#people li", "Grace2 samples");
    await unfold("Grace");
    await see("#people", "Sample 2");
    await demo.checkTargets();
    await demo.checkAccess();
    await press("Remove sample 2 of Grace");
    await see("#news", "Removed a sample of Grace");
    await see("#people li", "Grace1 sample");
    await see("#faces li", "3 · Stranger");
    assert.deepEqual(await names(), ["Ada", "Grace"]);
  });

  await t.test("a double click on Forget forgets one person, who can be brought back", async () => {
    await press("Forget Ada");
    await see("#news", "Forgot Ada");
    await page.getByRole("button", { name: "Forget Grace" }).hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await press("Undo");
    await see("#news", "Undone");
    await page.reload();
    await see("#people li", "Ada");
    assert.deepEqual([await names(), demo.faults], [["Grace", "Ada"], []]);
  });
});

test("every tab follows, and nothing that was erased returns", async (t) => {
  const first = await openDemo(t);
  const page = await first.context.newPage();
  await page.goto(`${first.url}#unlock`);
  const second = visitor(page);
  await second.see("#no-people", "Nobody");

  await first.enrolGroup(["Ada", "Grace"]);
  await second.see("#people li", "Grace");
  assert.equal(await page.locator("#unlock-button").isEnabled(), true);
  await second.press("Forget Grace");
  await first.see("#faces li", "2 · Stranger");

  await second.press("Erase everything");
  await second.press("Erase");
  await first.see("#no-people", "Nobody");
  await second.go("Recognise");
  await second.choose("Choose photos", GROUP_PHOTO);
  await page.locator("#faces input").nth(2).check();
  await second.enrol("Ada");
  await first.see("#faces li", "3 · Ada");
  await first.useMethod("eigenfaces");
  await first.see("#people li", "AdaEnrol again");
  await first.useMethod("compact");
  await first.see("#people li", "Ada1 sample");
  await first.see("#faces li", "3 · Ada");
  await first.see("#faces li", "1 · Stranger");
  assert.deepEqual(first.faults, []);
});

test("people whom release 0.1 of the page stored are listed, named, renamed and forgotten", async (t) => {
  const demo = await openDemo(t);
  const { page, see, press, names } = demo;
  await see("#no-people", "Nobody");
  await demo.context.route("**/dist/**", (route) =>
    route.fulfill({ path: at(/dist\/.*/.exec(route.request().url())[0]) }),
  );
  await demo.context.route("**/earlier", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(new URL("/earlier", demo.url).href);
  await page.evaluate(
    async (bytes) => {
      const { createRecognizer } = await import("/dist/browser/index.js");
      const photo = new Blob([Uint8Array.from(bytes)]);
      for (const [store, options, name, place] of [
        ["fisher-lbp", { method: "fisher-lbp" }, "Ada", 0],
        ["lbph", { method: "lbph" }, "Ada", 0],
        ["crops", { method: "eigenfaces", model: { preset: "fisher-lbp" } }, "Grace", 1],
      ]) {
        const faces = await createRecognizer({ ...options, store: `demo/${store}`, worker: false });
        const found = (await faces.detect(photo)).sort((a, b) => a.box.x - b.box.x);
        await faces.enroll(name, photo, { face: found[place] });
      }
      localStorage.setItem("ownface-demo-method", "fisher-lbp");
    },
    [...readFileSync(GROUP_PHOTO)],
  );
  await page.goto(demo.url);
  await demo.choose("Choose photos", GROUP_PHOTO);
  await see("#faces li", "1 · Ada");
  assert.deepEqual(await names(), ["Ada", "Grace"]);
  await demo.useMethod("fisherfaces");
  await see("#faces li", "2 · Grace");

  await page.locator("#people summary", { hasText: "Ada" }).click();
  await press("Rename Ada");
  await page.getByLabel("New name").fill("Countess");
  await press("Rename");
  await see("#people li", "Countess");
  await demo.useMethod("lbph");
  await see("#faces li", "1 · Countess");
  await press("Forget Countess");
  await see("#news", "Forgot");
  assert.deepEqual([await storedRecords(page), demo.faults], [{ crops: 1 }, []]);
});

test("the neural model can be picked as a file, and outlasts a reload", needsData, async (t) => {
  const { page, press, see, choose, enrol } = await openDemo(t);
  await choose("Choose photos", photosOf("p01")[0]);
  await enrol("Ada");
  await page.locator("#method").selectOption("neural");
  await page.getByLabel("Model file").setInputFiles(shared("models/mobileface_v2.onnx"));
  await press("Use this model");
  await see("#dialog-problem", "is not SFace");
  await page.getByLabel("Model file").setInputFiles(SFACE.source);
  await press("Use this model");
  await press("Keep pictures");
  await see("#method-note", "deep network");
  await page.reload();
  await choose("Choose photos", photosOf("p01")[4]);
  await see(".box.known", "Ada");
  assert.equal(await page.locator("#method").inputValue(), "neural");
});
