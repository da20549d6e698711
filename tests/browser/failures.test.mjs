// Files that do not arrive whole, and engines that die.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { manifest } from "../../scripts/lib/manifest.mjs";
import { at } from "../../scripts/lib/shell.mjs";
import { openPage } from "../support/page.mjs";

let fault = {};

/** The assets under /faulty/ANYTHING/, with `fault.spoil` applied to the one named `fault.file`. */
function faulty(request, response) {
  const name = request.url.split("/").at(-1);
  const bytes = readFileSync(at("dist/assets", name));
  const sound = { status: 200, type: name.endsWith(".js") ? "text/javascript" : "application/octet-stream", bytes };
  const sent = { ...sound, ...(fault.file?.test(name) && fault.spoil(bytes)) };
  response.writeHead(sent.status, { "content-type": sent.type, "cache-control": "no-store" }).end(sent.bytes);
}

const { context, url, close } = await openPage({ routes: { "/faulty/": faulty, "/support/": at("tests/support") } });
after(close);

async function newTab(t) {
  const page = await context.newPage();
  t.after(() => page.close());
  await page.goto(url);
  await page.evaluate(async () => {
    const modules = ["/ownface/browser/index.js", "/ownface/browser/classic.js", "/support/synthetic.mjs"];
    Object.assign(globalThis, ...(await Promise.all(modules.map((path) => import(path)))));
    globalThis.outcome = (call) =>
      call.then(
        () => ({ code: "none" }),
        (error) => ({ code: error instanceof OwnfaceError && error.code, message: error.message }),
      );
    // An image this large has the full-range detector fetched too.
    globalThis.use = async (options) => {
      const faces = await createRecognizer(options);
      await faces.detect({ data: new Uint8Array(640 * 480), width: 640, height: 480 }).finally(() => faces.dispose());
    };
  });
  return page;
}

const SPOILERS = {
  missing: () => ({ status: 404 }),
  "answered with HTML": () => ({ type: "text/html", bytes: "<!doctype html><title>app</title>" }),
  "cut short": (bytes) => ({ bytes: bytes.subarray(0, bytes.length >> 1) }),
};
const FILES = [
  /faces(_relaxed)?\.wasm/,
  /faces-worker\.js/,
  /blazeface-short/,
  /blazeface-full/,
  /face-mesh/,
  /compact\.bin/,
  /compact\.curve/,
];

async function assertRefused(page, file, spoil, reason = /./) {
  fault = { file, spoil };
  // A new folder each time, since a compiled module is kept.
  const assets = `${url}faulty/${crypto.randomUUID()}/`;
  const { code, message } = await page.evaluate((assets) => outcome(use({ assets })), assets);
  assert.equal(code, "bad-model", `${file}: ${message}`);
  for (const part of [new RegExp(assets + file.source), reason, /Copy node_modules\/ownface\/dist\/assets/]) {
    assert.match(message, part);
  }
  fault = {};
  return assets;
}

for (const [how, spoil] of Object.entries(SPOILERS)) {
  test(`a file that is ${how} is named with the fix, and is fetched again next time`, async (t) => {
    const page = await newTab(t);
    for (const file of FILES) await assertRefused(page, file, spoil);
    const assets = await assertRefused(page, FILES[0], spoil);
    assert.deepEqual(await page.evaluate((assets) => outcome(use({ assets })), assets), { code: "none" });
  });
}

test("assets that were copied before an upgrade are refused", async (t) => {
  const page = await newTab(t);
  const older = "0".repeat(manifest.version.length);
  const spoil = (bytes) => ({
    bytes: Buffer.from(bytes.toString("latin1").replaceAll(manifest.version, older), "latin1"),
  });
  for (const file of FILES.slice(0, 2))
    await assertRefused(page, file, spoil, new RegExp(`belongs to ownface ${older}`));
});

test("a worker that never starts is given up", async (t) => {
  const page = await newTab(t);
  fault = { file: /worker/, spoil: () => ({ bytes: "" }) };
  await page.clock.install();
  const starting = page.waitForEvent("worker");
  const opening = page.evaluate(() => outcome(createRecognizer({ assets: "/faulty/silent/" })));
  await starting;
  await page.clock.fastForward(60_000);
  assert.match((await opening).message, /faces-worker\.js \(the worker did not start/);
});

const DEATHS = {
  "ends without a word": () => {
    globalThis.postMessage = () => close();
  },
  "throws outside any call": () => {
    globalThis.postMessage = () => reportError(new Error("from nowhere"));
  },
  // Taking all of the instance's address space makes its next large allocation fail, as on a full phone.
  "traps for lack of memory": () => {
    for (let pages = 65_536; pages >= 1; pages /= 2) {
      try {
        globalThis.memory.grow(pages);
      } catch {}
    }
  },
};

for (const [how, die] of Object.entries(DEATHS)) {
  test(`when the worker ${how}, every call rejects as crashed, and a new recognizer works`, async (t) => {
    const page = await newTab(t);
    const exposeMemory = `const { instantiate } = WebAssembly;
      WebAssembly.instantiate = async (...args) => {
        const instance = await instantiate(...args);
        globalThis.memory = instance.exports.memory;
        return instance;
      };`;
    fault = { file: /worker/, spoil: (bytes) => ({ bytes: `{${exposeMemory}}${bytes}` }) };
    const starting = page.waitForEvent("worker");
    await page.evaluate(async () => {
      globalThis.faces = await createRecognizer({ assets: "/faulty/mortal/" });
    });
    await (await starting).evaluate(die);
    const outcomes = await page.evaluate(async () => {
      const image = { data: new Uint8Array(4 * 2000 * 2000), width: 2000, height: 2000 };
      const pending = await Promise.all([faces.detect(image), faces.names()].map(outcome));
      return [...pending, await outcome(faces.names()), await outcome(faces.dispose()), await outcome(use())];
    });
    assert.deepEqual(
      outcomes.map(({ code }) => code),
      ["crashed", "crashed", "crashed", "none", "none"],
    );
    assert.match(outcomes[0].message, /create or load it again/);
  });
}

test("a browser without module workers is told so", async (t) => {
  const { page, close } = await openPage();
  t.after(close);
  const failure = await page.evaluate(async () => {
    globalThis.Worker = class extends Worker {
      constructor(url, { name }) {
        super(url, { name });
      }
    };
    const { createRecognizer } = await import("/ownface/browser/index.js");
    return createRecognizer().catch(({ code, message }) => `${code}: ${message}`);
  });
  assert.match(failure, /^unsupported: .*no module workers.*Firefox 114/);
});
