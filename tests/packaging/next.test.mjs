import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, linkSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { launchChromium } from "../../scripts/lib/browser.mjs";
import { needsData } from "../support/data.mjs";
import { installApp, tool, visit, WORKS } from "../support/installed.mjs";

const NEXT = "node_modules/next/dist/bin/next";

const app = installApp();
const sameDisk = statSync(tool()).dev === statSync(app.path()).dev;

/** Next.js follows no symbolic link out of an app, so its files are linked one by one, or copied between disks. */
function mirror(from, to) {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    if (entry.name.startsWith(".")) continue;
    const paths = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) mirror(...paths);
    else (sameDisk ? linkSync : copyFileSync)(...paths);
  }
}

async function start(t) {
  const args = [NEXT, "start", "--hostname", "127.0.0.1", "--port", "0"];
  const server = spawn(process.execPath, args, { ...app.options, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  t.after(() => server.kill("SIGKILL") && exited);
  for await (const line of createInterface(server.stdout)) {
    const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (url) return url;
  }
  assert.fail("Next.js did not start.");
}

test("Next.js needs no set-up in a client component, its worker or a server route", needsData, async (t) => {
  mirror(tool(), app.path("node_modules"));
  await app.node(NEXT, "build");
  const url = await start(t);
  const browser = await launchChromium();
  const tab = await visit(t, browser, url);
  t.after(() => browser.close());
  const outcomes = [await tab.onPage(), await tab.inWorker(), await (await fetch(`${url}/api`)).json()];
  assert.deepEqual(outcomes, [WORKS, WORKS, WORKS]);
});
