// The demo site in a real browser, and the things that a visitor does on it.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../../scripts/lib/browser.mjs";
import { serveDemo } from "../../scripts/lib/demo.mjs";
import { at } from "../../scripts/lib/shell.mjs";
import { writeSite } from "../../scripts/lib/site.mjs";
import { fakeCamera } from "./camera.mjs";
import { byPerson, dataSet } from "./data.mjs";

/** Only a broken page takes this long, however slow the machine. */
export const PATIENCE_MS = 120_000;

/** Three women, side by side. It comes with a development dependency, so it needs no data set. */
export const GROUP_PHOTO = at("node_modules/@vladmandic/face-api/demo/sample3.jpg");

/** The paths of one Caltech person's photos. */
export const photosOf = (person) =>
  byPerson(dataSet("caltech"))
    .get(person)
    .map(({ image }) => image);

/** Serves a fresh build from a subpath until the test ends. `options` are those of `serveDemo`. */
export async function hostDemo(t, options) {
  const folder = mkdtempSync(join(tmpdir(), "ownface-demo-"));
  const site = join(folder, "site");
  await writeSite(site);
  const server = await serveDemo(site, { base: "/some/where/", modelFolders: [], ...options });
  t.after(() => {
    server.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return { folder, site, server, url: `${server.url}some/where/` };
}

/**
 * Opens the demo. With `film`, a camera plays those images. `faults` gathers what the page threw or logged as
 * an error, which includes each breach of its policy, and `requests` all that it and its workers asked for.
 */
export async function openDemo(t, { film, args = [], view = "", context: settings, ...options } = {}) {
  const host = await hostDemo(t, options);
  const camera = fakeCamera(host.folder);
  if (film) await camera.film(film);
  const browser = await launchChromium(film ? [...camera.args, ...args] : args);
  t.after(() => browser.close());
  const context = await browser.newContext({ permissions: film ? ["camera"] : [], ...settings });
  context.setDefaultTimeout(PATIENCE_MS);
  const [faults, requests] = [[], []];
  context.on("request", (request) => requests.push(request));
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  // The page shows these and keeps them from the console.
  await context.addInitScript(() =>
    addEventListener("unhandledrejection", ({ reason }) => {
      if (reason.code !== "cancelled" && reason.name !== "AbortError") console.error(reason.message);
    }),
  );
  const page = await context.newPage();
  await page.goto(host.url + view);
  return { ...host, browser, context, page, camera, faults, requests, ...visitor(page) };
}

/** How many records each of the browser's databases holds, leaving out the empty ones. */
export const storedRecords = (page) =>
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

export function visitor(page) {
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  /** Waits for an element with this text. */
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const isIdle = () => page.waitForFunction(() => !document.querySelector("[aria-busy]"));
  const choose = async (button, files) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(button)]);
    await chooser.setFiles(files);
  };
  return {
    press,
    see,
    isIdle,
    choose,
    names: () => page.locator("#people bdi").allTextContents(),
    go: (view) => page.getByRole("link", { name: view }).click(),
    /** `anyway` expects to be asked about a doubt. */
    async enrol(name, { anyway = false } = {}) {
      await page.locator("#name").fill(name);
      await press("Enrol");
      if (anyway) await press("Enrol anyway");
      await page.waitForFunction(() => document.querySelector("#name").value === "");
    },
    /** Enrols the group photo's faces, from the left. */
    async enrolGroup(names) {
      await choose("Choose photos", GROUP_PHOTO);
      for (const [place, name] of names.entries()) {
        await page.locator("#faces input").nth(place).check();
        await this.enrol(name);
        await see("#faces li", `${place + 1} · ${name}`);
      }
    },
    /** Agrees to keep pictures, if it is asked. */
    async useMethod(method) {
      await page.locator("#method").selectOption(method);
      const done = page.locator("#method-note", { hasNotText: "Loading" });
      await done.or(page.locator("dialog[open]")).waitFor();
      if (await page.locator("dialog").isVisible()) await press("Keep pictures");
      await done.waitFor();
      assert.equal(await page.locator("#method").inputValue(), method);
    },
    /** Fails on any control that a finger could miss. */
    async checkTargets() {
      const small = await page
        .locator("button, nav a, select, summary, label:has(input), input:not(label *)")
        .evaluateAll((all) =>
          all.flatMap((control) => {
            const { width, height } = control.getBoundingClientRect();
            return control.checkVisibility() && Math.min(width, height) < 44 ? control.outerHTML : [];
          }),
        );
      assert.deepEqual(small, []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    },
    /** Returns the path of the file that the button saves. */
    async save(button) {
      const [download] = await Promise.all([page.waitForEvent("download"), button()]);
      return download.path();
    },
    /** Fails on anything that axe-core objects to, in either theme. */
    async checkAccess() {
      await page.evaluate(readFileSync(at("node_modules/axe-core/axe.min.js"), "utf8"));
      for (const colorScheme of ["dark", "light"]) {
        await page.emulateMedia({ colorScheme });
        const { violations } = await page.evaluate(() => axe.run({ preload: false }));
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html}`),
          [],
        );
      }
    },
  };
}
