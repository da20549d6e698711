// An app outside the checkout that has installed the packed tarball, on a PATH with no Rust.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";
import { at, output } from "../../scripts/lib/shell.mjs";
import { packed } from "../../scripts/lib/tarball.mjs";
import { needsData, shared } from "./data.mjs";

const PHOTOS = { first: "p01/image_0001", second: "p01/image_0002", stranger: "p02/image_0022" };

/** What tests/packaging/app/src/scenario.js answers when all is well. */
export const WORKS = { same: true, other: false, label: "Ada" };

/** A path among the bundlers and checkers, which `npm test` installs. */
export const tool = (...parts) => at("tests/packaging/tools/node_modules", ...parts);

const hasRust = (folder) => ["cargo", "cargo.exe"].some((name) => existsSync(join(folder, name)));
const folders = process.env.PATH.split(delimiter).filter((folder) => !hasRust(folder));
const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_TEST|path$)/i.test(name));
const env = { ...Object.fromEntries(inherited), PATH: folders.join(delimiter), NEXT_TELEMETRY_DISABLED: "1" };

/** The app of tests/packaging/app in a new folder, which is removed after the file's tests. */
export function installApp() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "ownface-app-")));
  after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const path = (...parts) => join(folder, ...parts);
  cpSync(at("tests/packaging/app"), folder, { recursive: true });
  for (const [name, photo] of needsData.skip ? [] : Object.entries(PHOTOS)) {
    cpSync(shared("data/caltech", `${photo}.jpg`), path("public/photos", `${name}.jpg`));
  }
  const { tarball, files } = packed();
  const options = { cwd: folder, env };
  output("npm", ["install", "--offline", "--no-audit", "--no-fund", tarball], options);

  /** Runs Node in the app, and returns what it printed. */
  async function node(...args) {
    const running = promisify(execFile)(process.execPath, args, options);
    return (await running.catch((error) => assert.fail(`${error.message}\n${error.stdout}`))).stdout;
  }
  return { path, node, options, tarball, files };
}

/** Opens the app in a new tab. `onPage` and `inWorker` run its scenario with the given options. */
export async function visit(t, browser, url) {
  const page = await browser.newPage();
  t.after(() => page.close());
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(url, { timeout: 120_000 });
  const run = async (where, options) => {
    const call = async ([where, options]) => {
      // Next.js runs the app's script after the page has loaded.
      for (let tries = 0; !globalThis.app && tries < 600; tries++) await new Promise((wake) => setTimeout(wake, 50));
      return globalThis.app?.[where](options);
    };
    const outcome = await page.evaluate(call, [where, options]);
    assert.deepEqual(errors, []);
    return outcome;
  };
  return { page, onPage: (options) => run("onPage", options), inWorker: (options) => run("inWorker", options) };
}
