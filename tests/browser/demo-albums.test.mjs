import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { csvParse } from "d3-dsv";
import { GROUP_PHOTO, openDemo, storedRecords } from "../support/demo.mjs";
import { blank, jpeg, portraits } from "../support/portraits.mjs";

test("a folder is sorted into albums", async (t) => {
  const demo = await openDemo(t, { view: "#albums", context: { viewport: { width: 360, height: 700 } } });
  const { page, press, see, choose } = demo;
  const [people, folder] = [await portraits(), join(demo.folder, "holiday")];
  mkdirSync(folder);
  for (const [person, takes] of [4, 3, 2].entries()) {
    for (let take = 0; take < takes; take++) {
      const photo = people[person].clone().modulate({ brightness: 1 - take / 20 });
      await photo.flop(take % 2 === 1).toFile(join(folder, `${person}-${take}.jpg`));
    }
  }
  await blank(300, 200).toFile(join(folder, "wall.png"));
  writeFileSync(join(folder, "broken.jpg"), "<html>");
  writeFileSync(join(folder, "film.mp4"), "");
  const sizes = async () =>
    (await page.locator("#groups label").allTextContents()).map((text) => Number.parseInt(text, 10));

  await t.test("one for each person, and what is left out is listed", async () => {
    await choose("Add a folder", folder);
    await see("#album-summary", /9 faces in 10 photos, sorted into 3 albums\. In 1 photo, no face/);
    assert.deepEqual(await sizes(), [4, 3, 2]);
    assert.match(await page.textContent("#album-notes"), /2 files.*holiday\/broken\.jpg.*holiday\/film\.mp4/);
    await demo.checkTargets();
    await demo.checkAccess();
  });

  await t.test("a person is found by name, and by a photo", async () => {
    await page.getByLabel("Name of album 2").fill("=Grace");
    await page.getByLabel("Find by name").fill("grace");
    assert.deepEqual(await sizes(), [3]);
    await page.getByLabel("Find by name").fill("");
    await choose("Find by a photo", await jpeg("example.jpg", people[1].clone().rotate(8)));
    await see("#album-title", "=Grace: 3 photos");
    await press("Show holiday/1-1.jpg");
    await page.waitForFunction(() => document.querySelector("#album-photo").naturalHeight === 400);
    await demo.checkAccess();
  });

  await t.test("a split, a merge and a name hold when photos are added", async () => {
    await page.getByLabel("holiday/1-2.jpg", { exact: true }).and(page.locator("input")).check();
    await press("Split off the ticked");
    await press("All albums");
    assert.deepEqual(await sizes(), [4, 2, 2, 1]);
    for (const place of [0, 2]) await page.locator("#groups [type=checkbox]").nth(place).check();
    await press("Merge the ticked");
    assert.deepEqual(await sizes(), [6, 2, 1]);
    await choose("Add photos", await jpeg("new.jpg", people[0].clone().rotate(5)));
    await see("#album-summary", "10 faces");
    assert.deepEqual(await sizes(), [7, 2, 1]);
    const rows = csvParse(readFileSync(await demo.save(() => press("Save as CSV")), "utf8").slice(1));
    assert.deepEqual(
      rows
        .filter(({ name }) => name === "'=Grace")
        .map(({ photo }) => photo)
        .sort(),
      ["holiday/1-0.jpg", "holiday/1-1.jpg"],
    );
  });

  await t.test("nothing is stored until a person is enrolled", async () => {
    assert.deepEqual([await storedRecords(page), await page.evaluate(() => localStorage.length)], [{}, 0]);
    await press("Open album 2");
    await press("Enrol under Recognise");
    await see("#news", "Enrolled =Grace, who now has 2 samples");
    await demo.go("Recognise");
    await choose("Choose photos", GROUP_PHOTO);
    await see("#faces li", "2 · =Grace");
    await demo.go("Albums");
  });

  await t.test("a long job shows its progress, and Cancel leaves the albums as they were", async () => {
    const { buffer } = await jpeg("", people[2].clone());
    await choose(
      "Add photos",
      Array.from({ length: 400 }, (_, index) => ({ name: `${index}.jpg`, mimeType: "image/jpeg", buffer })),
    );
    await see("#album-progress", /[1-9]\d* of 400/);
    await press("Cancel");
    await press("All albums");
    assert.deepEqual([await sizes(), demo.faults], [[7, 2, 1], []]);
  });
});
