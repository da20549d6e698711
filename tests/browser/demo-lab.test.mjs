import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { needsData } from "../support/data.mjs";
import { openDemo, photosOf } from "../support/demo.mjs";
import { readCsv, writeFolder } from "../support/lab.mjs";
import { pattern } from "../support/synthetic.mjs";

/** The mean difference in grey level between the picked face and its reconstruction. */
const redrawingError = (page) =>
  page.locator("#redrawn canvas").evaluateAll((canvases) => {
    const [original, redrawn] = canvases.map((canvas) => {
      const context = new OffscreenCanvas(40, 48).getContext("2d");
      context.drawImage(canvas, 0, 0, 40, 48);
      return context.getImageData(0, 0, 40, 48).data;
    });
    return original.reduce((sum, level, index) => sum + Math.abs(level - redrawn[index]), 0) / original.length;
  });

test("the lab on the ORL set", needsData, async (t) => {
  const demo = await openDemo(t, { view: "#lab" });
  const { page, press, see } = demo;
  await press("Use the ORL set");
  await see("#compare-summary", "400 images of 40 people");

  await t.test("shows the bases, the histograms, both scatter plots and the curves", async () => {
    const parts = ["#eigenfaces canvas", "#fisherfaces canvas", ".histograms path", ".scatter circle", "#curves svg"];
    assert.deepEqual(await Promise.all(parts.map((part) => page.locator(part).count())), [10, 10, 20, 800, 2]);
  });

  await t.test("a picked face is nearest to its own person", async () => {
    await page.getByRole("radio", { name: "s2", exact: true }).check();
    await see("#redrawn", "s2");
    await see("#nearest figure:first-child", "✓ s2");
    assert.equal(await page.locator('.picked[data-label="s2"]').count(), 20);
  });

  await t.test("more eigenfaces redraw it better", async () => {
    const errors = [];
    for (const count of [0, 10, 150]) {
      await page.locator("#components").fill(String(count));
      await see("#variance", new RegExp(`^${count} of 150`));
      errors.push(await redrawingError(page));
    }
    assert.ok(errors[0] > errors[1] && errors[1] > errors[2], String(errors));
  });

  await t.test("the CSV holds the table's figures", async () => {
    const rows = readCsv(await demo.save(() => press("Results as CSV")));
    const shown = await page.locator("#table tbody td:first-of-type").allTextContents();
    assert.deepEqual(
      rows.map(({ method }) => method),
      ["Eigenfaces", "Fisherfaces", "LBPH"],
    );
    assert.deepEqual(
      rows.map(({ accuracy }) => `${(100 * accuracy).toFixed(1)}%`),
      shown,
    );
    assert.ok(rows.every(({ accuracy }) => accuracy > 0.95));
  });

  await t.test("a long comparison shows progress, and can be cancelled and run again", async () => {
    await page.locator("#protocol").selectOption("leaveOneOut");
    await page.locator("#classifier").selectOption("forest");
    await press("Compare");
    await see("#compare-progress", "Testing");
    await press("Cancel");
    await page.locator("#protocol").selectOption("first");
    await page.locator("#classifier").selectOption("nearest");
    await press("Compare");
    await see("#compare-summary", "first 5");
    assert.deepEqual(demo.faults, []);
  });

  await t.test("a folder of whole photos is aligned, and a pretrained method joins in", async () => {
    const folder = join(demo.folder, "photos");
    for (const person of ["p01", "p02", "p04"]) {
      for (const [index, photo] of photosOf(person).slice(0, 4).entries())
        cpSync(photo, join(folder, person, `${index}.jpg`));
    }
    await page.getByLabel("Fisher-LBP", { exact: true }).check();
    await demo.choose("Choose a folder", folder);
    await see("#set-summary", /^12 images of 3 people.*aligned/);
    await see("#table tr", /^Fisher-LBP100/);
  });
});

test("the lab on what needs no data set", async (t) => {
  const demo = await openDemo(t, { view: "#lab", context: { viewport: { width: 360, height: 700 } } });
  const { page, press, see } = demo;

  await t.test("drawn faces work offline, and fit a phone", async () => {
    await see("#offline", "Ready to work offline");
    demo.server.close();
    await page.reload();
    await press("Use drawn faces");
    await see("#compare-summary", "200 images of 20 people");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });

  await t.test("a dropped folder's odd names stay text, and its stray files are named", async () => {
    const labels = ["007", "=1+1", "__proto__", "unknown", process.platform === "win32" ? "&lt;" : "<img onerror=x>"];
    const crops = labels.flatMap((label, person) =>
      [0, 1, 2, 3, 4, 5].map((take) => [`${label}/${take}.PGM`, pattern(person, take)]),
    );
    const folder = writeFolder(demo, "odd", [...crops, ["007/broken.jpg", "<html>"], ["README", ""]]);
    const input = await demo.context.newCDPSession(page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await input.send("Input.dispatchDragEvent", { type, x: 99, y: 99, data });

    await see("#compare-summary", "30 images of 5 people");
    assert.match(await page.locator("#set-notes").textContent(), /Left out 2 files.*007\/broken\.jpg.*README/);
    assert.deepEqual(new Set(await page.locator("#probes bdi").allTextContents()), new Set(labels));
    assert.equal(await page.locator(".lab img").count(), 0);
    const cells = readCsv(await demo.save(() => press("Confusion as CSV"))).map(({ label }) => label);
    assert.deepEqual(new Set(cells), new Set(["'007", "'=1+1", ...labels.slice(2)]));
    await demo.checkAccess();
    assert.deepEqual(demo.faults, []);
  });
});
