// The Lab on folders as people really have them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openDemo } from "../support/demo.mjs";
import { readCsv, savedReport, writeFolder } from "../support/lab.mjs";
import { DRAWING_ROUTES, openPage } from "../support/page.mjs";
import { pattern, seeded } from "../support/synthetic.mjs";

const upTo = (count) => [...Array(count).keys()];

/** `[path, image]` for each take of each person. */
const crops = (people, takes, make = pattern) =>
  upTo(people).flatMap((person) => upTo(takes).map((take) => [`p${person}/${take}.pgm`, make(person, take)]));

/** The middle of a grey image. */
function trimmed({ data, width, height }, size) {
  const [left, top] = [(width - size.width) >> 1, (height - size.height) >> 1];
  const at = (_, index) => data[(top + Math.floor(index / size.width)) * width + left + (index % size.width)];
  return { ...size, data: Uint8Array.from({ length: size.width * size.height }, at) };
}

/** PNG files of drawn people, from `[path, people, options]` as `portrait` takes them. */
async function drawn(scenes) {
  const { page, close } = await openPage({ routes: DRAWING_ROUTES });
  const urls = await page
    .evaluate(async (scenes) => {
      const { portrait } = await import("/support/drawn.js");
      return scenes.map(([, people, options]) => portrait(people, options).toDataURL());
    }, scenes)
    .finally(close);
  return scenes.map(([path], index) => [path, Buffer.from(urls[index].split(",")[1], "base64")]);
}

const takesOf = (options) =>
  [3, 8, 11].flatMap((person) => upTo(4).map((take) => [`d${person}/${take}.png`, [person], { take, ...options }]));

test("the lab on untidy folders", async (t) => {
  const demo = await openDemo(t, { view: "#lab" });
  const { page, see } = demo;
  const load = async (name, entries, summary) => {
    await demo.choose("Choose a folder", writeFolder(demo, name, entries));
    await see("#compare-summary", summary);
  };
  const notes = (place) => page.locator(`${place} li`).allTextContents();
  const accuracies = async () =>
    (await page.locator("#table tbody td:first-of-type").allTextContents()).map(parseFloat);

  await t.test("whole photos are aligned, though a thumbnail sorts first", async () => {
    const thumbnail = ["d3/!thumbnail.png", [3], { take: 9, width: 128, height: 96 }];
    const copy = ["d8/copy.png", [8], { take: 0 }];
    await load("photos", await drawn([thumbnail, ...takesOf(), copy]), "13 images of 3 people");
    assert.match((await notes("#set-notes")).join(), /^Duplicates.*d8\/0\.png, photos\/d8\/copy\.png$/);
    assert.match(await page.locator("#set-summary").textContent(), /aligned in whole photos/);
  });

  await t.test("crops that were trimmed by hand are fitted, and one of another shape is named", async () => {
    const random = seeded(1);
    const cut = (side) => Math.round(side * (1 - 0.2 * random()));
    const byHand = crops(5, 8, (person, take) =>
      trimmed(pattern(person, take, 80, 100), { width: cut(80), height: cut(100) }),
    );
    const narrow = trimmed(pattern(1, 9, 80, 100), { width: 64, height: 100 });
    await load(
      "trimmed",
      [...byHand, ["p0/!wide.pgm", pattern(0, 9, 160, 60)], ["p1/narrow.pgm", narrow]],
      "41 images",
    );
    const listed = (await notes("#set-notes")).join("\n");
    assert.match(listed, /Left out trimmed\/p0\/!wide\.pgm: The image is 160x60/);
    assert.match(listed, /Stretched trimmed\/p1\/narrow\.pgm/);
    assert.ok(Math.min(...(await accuracies())) > 90);
  });

  await t.test("every copy and stray is listed, and no copy is offered as not trained on", async () => {
    const strays = upTo(250).map((index) => [`p2/stray-${index}.txt`, "text"]);
    const copies = [
      ["p0/copy.pgm", pattern(0, 0)],
      ["p1/misfiled.pgm", pattern(0, 1)],
    ];
    await load("copies", [...crops(3, 4), ...copies, ...strays], "12 images of 3 people");
    await see("#set-notes summary", "Left out 252 files");
    const [listed, report] = [(await notes("#set-notes")).join("\n"), await savedReport(demo)];
    for (const [path] of [...copies, ...strays]) assert.ok(listed.includes(path) && report.includes(path), path);
    assert.match(listed, /two names, "p0" and "p1".*copies\/p0\/1\.pgm, copies\/p1\/misfiled\.pgm/);

    const probes = await page.locator("#probes input").all();
    assert.equal(probes.length, 6);
    for (const probe of probes.reverse()) {
      const before = await page.locator("#nearest").textContent();
      await probe.check();
      await page.waitForFunction((before) => document.querySelector("#nearest").textContent !== before, before);
      const distances = await page.locator("#nearest figcaption > :last-child").allTextContents();
      assert.ok(Math.min(...distances) > 0.001, String(distances));
    }
  });

  await t.test("an image in which a pretrained method finds no face is named", async () => {
    await page.locator("#framing").selectOption("crops");
    await see("#compare-summary", "12 images");
    await page.getByLabel("Fisher-LBP", { exact: true }).check();
    const size = { width: 200, height: 240 };
    await load("blank", await drawn([...takesOf(size), ["d8/nobody.png", [], size]]), "13 images");
    const [note, ...others] = await notes("#compare-notes");
    assert.match(note, /^Fisher-LBP found no face in blank\/d8\/nobody\.png/);
    assert.deepEqual(others, []);
    assert.ok((await savedReport(demo)).includes(note));
    const rows = readCsv(await demo.save(() => demo.press("Results as CSV")));
    assert.deepEqual(
      rows.map((row) => row.no_face),
      ["0", "0", "0", "1"],
    );
    assert.match(rows[3].options, /^model=fisher-lbp/);
    await page.locator("#compare-notes summary").click();
    await demo.checkAccess();
    assert.deepEqual(demo.faults, []);
  });
});
