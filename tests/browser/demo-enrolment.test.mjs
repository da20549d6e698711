import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import sharp from "sharp";
import { GROUP_PHOTO, openDemo } from "../support/demo.mjs";
import { blank, jpeg, portraits } from "../support/portraits.mjs";
import { overlap } from "../support/transform.mjs";

const sample = (number) => GROUP_PHOTO.replace("sample3", `sample${number}`);

test("the pick stays, and each press of Enrol counts", async (t) => {
  const { page, see, choose, names, isIdle, faults } = await openDemo(t);
  await choose("Choose photos", GROUP_PHOTO);
  await see("#faces li", "3 · Stranger");
  await page.evaluate(() => {
    const radios = document.querySelectorAll("#faces input");
    for (const [place, name] of ["Ada", "Grace"].entries()) {
      radios[place].click();
      document.querySelector("#name").value = name;
      document.querySelector("#enrol-button").click();
    }
    radios[0].click();
  });
  await see("#faces li", "2 · Grace");
  await isIdle();
  const threshold = await page.locator("#faces small").first().textContent();
  await page.locator("#rate").selectOption("1e-2");
  await page.locator("#faces li:first-child", { hasNotText: threshold }).waitFor();
  assert.deepEqual(await page.locator("#faces strong").allTextContents(), ["1 · Ada", "2 · Grace", "3 · Stranger"]);
  assert.equal(await page.locator("#faces input").first().isChecked(), true);
  assert.deepEqual([await names(), faults], [["Ada", "Grace"], []]);
});

test("nobody else's face gets under a name unasked", async (t) => {
  const demo = await openDemo(t);
  const { page, press, see, choose, names } = demo;
  const people = await portraits();
  const [ada, grace] = await Promise.all([jpeg("ada.jpg", people[0]), jpeg("grace.jpg", people[1])]);
  const allPhotos = page.getByLabel("All these photos");
  await choose("Choose photos", ada);
  await demo.enrol("Ada");

  await t.test("a known person's large face is picked, and not a stranger's behind her", async () => {
    const small = await sharp(grace.buffer).resize({ height: 150 }).toBuffer();
    const parts = [
      { input: small, left: 20, top: 20 },
      { input: ada.buffer, left: 350, top: 50 },
    ];
    await choose("Choose photos", await jpeg("two.jpg", blank(900, 500).composite(parts)));
    await see("#faces li", "1 · Stranger");
    await see("#faces li:has(:checked)", "2 · Ada");
  });

  await t.test("two people under one name are asked about, by file, before anything is saved", async () => {
    await choose("Choose photos", [ada, grace]);
    await allPhotos.check();
    await page.locator("#name").fill("Ada");
    await press("Enrol");
    await see("#dialog-text", /more than one person.*grace\.jpg/);
    await press("Cancel");
    await demo.isIdle();
    await see("#people li", "Ada1 sample");
  });

  await t.test("a new set clears the tick, and an error in a batch names its file", async () => {
    await choose("Choose photos", [grace, await jpeg("wall.jpg", blank(640, 480))]);
    assert.equal(await allPhotos.isChecked(), false);
    await allPhotos.check();
    await page.locator("#name").fill("Grace");
    await press("Enrol");
    await see("#problem", "wall.jpg: It shows no face");
  });

  await t.test("with no face, the page says what size it looked for", async () => {
    await page.getByRole("radio", { name: "wall.jpg" }).check();
    await see("#no-faces", "faces from 32 px");
  });

  await t.test("a second name for a known face is asked about", async () => {
    await choose("Choose photos", ada);
    await press("Enrol");
    await see("#dialog-text", "also matches Ada");
    await press("Cancel");
    await demo.isIdle();
    assert.deepEqual(await names(), ["Ada"]);
  });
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
    await see("#faces .known", "2 · <img src=x onerror=alert(1)>");
    await demo.isIdle();
    await demo.checkAccess();
  });

  await t.test("each odd name is one person, and stays text", async () => {
    const odd = ["unknown", "__proto__", "=1+1", "007", "Zo\u00eb"];
    for (const name of odd) await enrol(name, { anyway: true });
    await enrol("Zoe\u0308");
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
  await demo.choose("Choose photos", sample(1));
  await demo.enrol("Person 1");
  for (const _ of ["once", "again"]) {
    await demo.press("Try sample photos");
    await demo.isIdle();
  }
  await demo.see("#news", "Enrolled 3 sample people");
  await demo.see(".box.known", "Person 4");
  const rows = await demo.page.locator("#people summary").allTextContents();
  assert.deepEqual(
    rows,
    [1, 2, 3, 4].map((number) => `Person ${number}1 sample`),
  );

  await t.test("on a phone, a group's labels are numbers that cover no face", async () => {
    const boxes = (selector) =>
      demo.page.locator(selector).evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    const [faces, labels] = [await boxes(".box"), await boxes(".box p")];
    assert.deepEqual(await demo.page.locator(".box p").allInnerTexts(), ["1", "2", "3"]);
    assert.ok(labels.every((label) => faces.every((face) => overlap(label, face) === 0)));
    await demo.checkTargets();
  });
  assert.deepEqual(demo.faults, []);
});
