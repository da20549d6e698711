import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import sirv from "sirv";
import { serve } from "../../scripts/lib/server.mjs";
import { at } from "../../scripts/lib/shell.mjs";
import { pageSource, writeSite } from "../../scripts/lib/site.mjs";
import { GROUP_PHOTO, hostDemo, openDemo, PATIENCE_MS } from "../support/demo.mjs";
import { launchFirefox, needs } from "../support/engines.mjs";
import { jpeg, portraits } from "../support/portraits.mjs";

test("the site on a plain static host", async (t) => {
  const demo = await openDemo(t);
  const { page, see } = demo;
  const host = await serve({ "/a/b/": demo.site, "/other/": (_request, response) => response.end() });
  t.after(host.close);
  const url = `${host.url}a/b/`;
  await page.goto(url);

  await t.test("holds no photo and no neural model but its own, and offers none", async () => {
    assert.deepEqual(
      readdirSync(demo.site, { recursive: true }).filter((path) => /\.(jpe?g|png|pgm|onnx)$/.test(path)),
      [],
    );
    await see("#offline", "Ready to work offline");
    assert.equal(await page.locator("#samples").isVisible(), false);
  });

  await t.test("works from a subpath", async () => {
    await demo.choose("Choose photos", GROUP_PHOTO);
    await see("#faces li", "3 · Stranger");
    assert.deepEqual(demo.faults, []);
  });

  await t.test("its policy stops inline script and any other origin, with no help from headers", async () => {
    const stopped = await page.evaluate(async (elsewhere) => {
      const directives = new Set();
      const all = new Promise((resolve) => {
        addEventListener(
          "securitypolicyviolation",
          (event) => directives.add(event.effectiveDirective).size === 3 && resolve(),
        );
      });
      document.head.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
      new Image().src = elsewhere;
      await fetch(elsewhere).catch(() => {});
      await all;
      return [...directives].sort();
    }, demo.url);
    assert.deepEqual(stopped, ["connect-src", "img-src", "script-src-elem"]);
  });

  await t.test("the first load after an update is the new build, and an open tab is told", async () => {
    await writeSite(demo.site, pageSource().replace("Recognise faces", "Second edition"));
    const second = await demo.context.newPage();
    await second.goto(url);
    assert.equal(await second.locator("h1:visible").textContent(), "Second edition");
    await see("#problem", "has been updated");
    await second.close();
  });

  await t.test("offline it is the new build too, and the old one is gone", async () => {
    host.close();
    await demo.press("Reload");
    await see("h1", "Second edition");
    await see("#no-people", "Nobody is enrolled");
    assert.equal(
      (await page.evaluate(() => caches.keys())).filter((name) => name.startsWith("ownface-site")).length,
      1,
    );
  });
});

test("after one visit, the page does without its server", async (t) => {
  const demo = await openDemo(t);
  const { page, press, see } = demo;
  const files = sirv(demo.site, { dev: true });
  let answer = files;
  const host = await serve({ "/": (request, response) => answer(request, response) });
  t.after(host.close);

  await t.test("a model that fails to load is said to, and is tried again", async () => {
    answer = (request, response) =>
      request.url.endsWith("compact.bin") ? response.writeHead(503).end() : files(request, response);
    await page.goto(host.url);
    await see("#problem", "Could not load");
    assert.doesNotMatch(await page.innerText("body"), /node_modules|erase everything to|assets/);
    answer = files;
    await page.locator("#problem").getByRole("button", { name: "Try again" }).click();
    await see("#no-people", "Nobody is enrolled");
    await see("#offline", "Ready to work offline");
  });

  for (const [how, failure] of [
    ["answers 502", (_request, response) => response.writeHead(502).end()],
    ["hangs", () => {}],
  ]) {
    await t.test(`when it ${how}`, async () => {
      answer = failure;
      await page.reload();
      await see("#no-people", "Nobody is enrolled");
    });
  }

  await t.test("offline, several photos are enrolled, and one is tried in Unlock", async () => {
    host.close();
    await page.reload();
    const [ada] = await portraits();
    await demo.choose("Choose photos", [await jpeg("a.jpg", ada.clone()), await jpeg("b.jpg", ada.flop())]);
    await page.getByLabel("All these photos").check();
    await demo.enrol("Ada");
    await see("#people li", "Ada2 samples");
    await demo.go("Unlock");
    await press("Try it with the photo");
    await see("#lock", "Still locked");
    assert.equal(await page.textContent("#problem"), "");
  });
});

test("the server steps past a busy port, but never from the one that PORT names", async (t) => {
  const start = (PORT) => {
    const child = spawn(process.execPath, [at("scripts/start.mjs")], { env: { ...process.env, PORT } });
    t.after(() => child.kill());
    return child;
  };
  const urlOf = async (child) => new URL(/http\S+/.exec(await once(child.stdout, "data"))[0]);
  const [first, second] = [await urlOf(start("")), await urlOf(start(""))];
  assert.ok(Number(second.port) > Number(first.port));
  assert.match((await fetch(second)).headers.get("content-security-policy"), /^default-src 'none'/);
  assert.equal((await fetch(new URL("local/orl/README.txt", second))).status, 404);

  for (const [port, message] of [
    [first.port, /is in use/],
    ["eighty", /Set it to a number/],
  ]) {
    const child = start(port);
    const [[text], [code]] = await Promise.all([once(child.stderr, "data"), once(child, "exit")]);
    assert.match(String(text), message);
    assert.equal(code, 1);
  }
});

test("Firefox enrols and names a face, reads the camera and runs the lab", needs("firefox"), async (t) => {
  const { url } = await hostDemo(t);
  const browser = await launchFirefox({
    "media.navigator.streams.fake": true,
    "media.navigator.permission.disabled": true,
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  // The page's policy forbids the eval that Puppeteer's own waiting uses.
  const see = (selector, text) =>
    page.evaluate(
      async (selector, text) => {
        while (!document.querySelector(selector)?.textContent.includes(text)) {
          const problem = document.querySelector("#problem").textContent;
          if (problem) throw new Error(problem);
          await new Promise((resolve) => setTimeout(resolve, 100));
        }
      },
      selector,
      text,
    );
  const press = (selector) => page.evaluate((selector) => document.querySelector(selector).click(), selector);

  await page.goto(url);
  await (await page.$("#photo-files")).uploadFile(GROUP_PHOTO);
  await see("#faces", "3 · Stranger");
  await page.type("#name", "Ada\n");
  await see("#news", "Enrolled Ada");
  await see(".box.known", "Ada");
  await page.reload();
  await see("#people", "Ada");
  await press("#camera");
  await see("#timing", "ms a frame");
  await press('[href="#lab"]');
  await press("#drawn-set");
  await see("#compare-summary", "200 images of 20 people");
});
