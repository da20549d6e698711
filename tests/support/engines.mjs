// The same blank page in Chromium, Firefox and WebKit, each behind one call: `evaluate(work, argument)`.
import { spawn } from "node:child_process";
import { after, before, describe } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { browserPath, ENGINES, lacking, launchChromium } from "../../scripts/lib/browser.mjs";
import { serve } from "../../scripts/lib/server.mjs";
import { servePackage } from "./page.mjs";

const PATIENCE_MS = 180_000;

/** Options for a test that needs a browser. Under CI a missing one is a failure. */
export const needs = (engine) => ({ skip: !process.env.CI && lacking(engine) });

async function onPage(browser, url) {
  const page = await browser.newPage();
  await page.goto(url);
  return { run: (source) => page.evaluate(source), close: () => browser.close() };
}

export const launchFirefox = (preferences = {}) =>
  puppeteer.launch({
    browser: "firefox",
    executablePath: browserPath("firefox"),
    protocolTimeout: PATIENCE_MS,
    extraPrefsFirefox: { "media.autoplay.default": 0, ...preferences },
  });

/** WebKitGTK speaks plain WebDriver, and needs a display. */
async function webkit(url) {
  const spare = await serve({});
  spare.close();
  const driver = spawn("xvfb-run", ["--auto-servernum", browserPath("webkit"), `--port=${new URL(spare.url).port}`], {
    detached: true,
    stdio: "ignore",
    // Its sandbox cannot start inside a container.
    env: { ...process.env, WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS: "1" },
  });
  const send = async (path, body, method = "POST") => {
    const response = await fetch(spare.url + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  const stop = () => process.kill(-driver.pid);
  try {
    for (let tries = 0; tries < 300 && !(await send("status", undefined, "GET").catch(() => false)); tries++)
      await sleep(100);
    const { sessionId } = await send("session", {
      capabilities: { alwaysMatch: { timeouts: { script: PATIENCE_MS } } },
    });
    const session = `session/${sessionId}`;
    await send(`${session}/url`, { url });
    return {
      run: (source) => send(`${session}/execute/async`, { script: `${source}.then(arguments[0])`, args: [] }),
      close: () => send(session, undefined, "DELETE").finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}

const OPENERS = {
  chromium: async (url) => onPage(await launchChromium(), url),
  firefox: async (url, preferences) => onPage(await launchFirefox(preferences), url),
  webkit,
};

/** Runs in the page. Typed arrays come back as plain ones. */
const answer = (result) =>
  result.then(
    (value) => JSON.stringify({ value }, (_, part) => (ArrayBuffer.isView(part) ? [...part] : part)),
    (error) => JSON.stringify({ error: `${error?.code ?? error?.name}: ${error?.message}` }),
  );

/** The page is as in `openPage`. Arguments and results are JSON. `preferences` are Firefox's. */
export async function openEngine(engine, { routes, preferences } = {}) {
  const server = await servePackage(routes);
  const { run, close } = await OPENERS[engine](server.url, preferences).catch((error) => {
    server.close();
    throw error;
  });
  async function evaluate(work, argument) {
    const { value, error } = JSON.parse(
      await run(`(${answer})((async () => (${work})(${JSON.stringify(argument) ?? ""}))())`),
    );
    if (error) throw new Error(`In ${engine}, ${error}`);
    return value;
  }
  await evaluate(async () => {
    globalThis.ownface = await import("/ownface/browser/index.js");
    globalThis.blobOf = async (path) => (await fetch(`/shared/${path}`)).blob();
    globalThis.failureOf = (call) =>
      call.then(
        () => ({}),
        ({ code, message }) => ({ code, message }),
      );
  });
  return { evaluate, url: server.url, close: () => close().finally(server.close) };
}

/** Declares the same tests for each engine. `declare` gets `evaluate`, the engine's name, and a way to the page's URL. */
export function inEveryEngine(options, declare) {
  for (const engine of ENGINES) {
    describe(engine, needs(engine), () => {
      let opened;
      before(async () => {
        opened = await openEngine(engine, options);
        if (options.setUp) await opened.evaluate(options.setUp);
      });
      after(() => opened?.close());
      declare(
        (work, argument) => opened.evaluate(work, argument),
        engine,
        () => opened.url,
      );
    });
  }
}
