// What the Lab's figures say about themselves, on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openDemo } from "../support/demo.mjs";
import { readCsv, savedReport } from "../support/lab.mjs";

test("the lab's results", async (t) => {
  const demo = await openDemo(t, { view: "#lab", context: { viewport: { width: 360, height: 700 } } });
  const { page, press, see } = demo;
  const texts = (selector) => page.locator(selector).filter({ visible: true }).allTextContents();
  const savedCsv = async (button) => readCsv(await demo.save(() => press(button)));
  await press("Use drawn faces");
  await see("#compare-summary", "200 images of 20 people");

  await t.test("accuracy against training size is there unasked, with values and times", async () => {
    await see("#sweeps svg", "Accuracy against training size");
    assert.deepEqual(await texts("#sweeps caption"), ["Eigenfaces", "Fisherfaces", "LBPH"]);
    const rows = await savedCsv("Training sizes as CSV");
    assert.deepEqual(
      rows.slice(-6).map((row) => row.training_images),
      ["1", "2", "3", "5", "7", "9"],
    );
    assert.deepEqual(
      await texts("#sweeps tbody td:first-of-type"),
      rows.map(({ accuracy }) => `${(100 * accuracy).toFixed(1)}%`),
    );
    assert.ok(rows.every((row) => row.train_ms > 0 && row.match_ms > 0));
    assert.deepEqual(
      (await texts("#sweeps tbody td:nth-last-child(-n + 2)")).map(Number),
      rows.flatMap((row) => [row.train_ms, row.match_ms]).map((ms) => Number(Number(ms).toPrecision(3))),
    );
  });

  await t.test("axes, distances and columns are labelled, and the explanations stay", async () => {
    const names = (await texts(".scatter text")).filter((text) => Number.isNaN(Number(text)));
    assert.deepEqual(names, ["Eigenface 1", "Eigenface 2", "Fisherface 1", "Fisherface 2"]);
    assert.match((await texts("#nearest p")).join(), /Euclidean distance.*cosine distance.*chi-square distance/);
    const [key] = await texts("#table-key");
    for (const heading of (await texts("#table thead th")).slice(1)) assert.ok(key.includes(`${heading}: `), heading);
    assert.deepEqual(await texts("#lab-preview h2"), ["Eigenfaces", "Fisherfaces", "Local binary patterns"]);
  });

  await t.test("figures are marked while the controls differ, and their files keep their own settings", async () => {
    const warning = () => page.locator("#compare-outdated").textContent();
    const settingsSaved = async () => {
      const files = [];
      for (const name of ["Results", "Training sizes", "Confusion"]) files.push(await savedCsv(`${name} as CSV`));
      const lines = files.flat().map(({ protocol, options }) => `${protocol} ${/lighting=\w+/.exec(options)}`);
      return [...new Set(lines)];
    };
    await page.getByLabel("HOG", { exact: true }).check();
    assert.match(await warning(), /settings have changed/);
    await page.getByLabel("HOG", { exact: true }).uncheck();
    assert.equal(await warning(), "");

    await page.locator("#protocol").selectOption("first");
    await page.locator("#lighting").selectOption("equalize");
    assert.match(await warning(), /settings have changed/);
    assert.deepEqual(await settingsSaved(), ["5 folds lighting=none"]);

    // The second change comes while the comparison runs.
    await page.locator("#compare").evaluate((form) => {
      form.requestSubmit();
      form.elements.thorough.click();
    });
    await see("#compare-summary", "first 5");
    assert.match(await warning(), /settings have changed/);
    await demo.checkAccess();
    await page.locator("#thorough").uncheck();
    assert.equal(await warning(), "");
    assert.deepEqual(await settingsSaved(), ["the first 5 of each person lighting=equalize"]);
    const report = await savedReport(demo);
    const lines = await texts("#compare-settings li");
    assert.match(lines.at(-1), /^LBPH: method=lbph, preset=tuned, lighting=equalize, classifier=nearest$/);
    for (const line of lines) assert.ok(report.includes(line), line);
  });

  await t.test("nothing overflows its card", async () => {
    const overflowing = await page
      .locator(".lab .card, #sweeps section")
      .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.textContent));
    assert.deepEqual(overflowing, []);
    assert.deepEqual(demo.faults, []);
  });
});
