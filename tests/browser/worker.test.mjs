import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createRecognizer } from "ownface";
import { train } from "ownface/classic";
import { at } from "../../scripts/lib/shell.mjs";
import { needsData, shared } from "../support/data.mjs";
import { openPage } from "../support/page.mjs";
import { pattern, patterns } from "../support/synthetic.mjs";

const { page, close } = await openPage({ routes: { "/support/": at("tests/support") } });
after(close);
await page.evaluate(async () => {
  const modules = ["/ownface/browser/index.js", "/ownface/browser/classic.js", "/support/synthetic.mjs"];
  Object.assign(globalThis, ...(await Promise.all(modules.map((path) => import(path)))));
  globalThis.fetchBlob = async (path) => (await fetch(`/shared/${path}`)).blob();
});

test("the classic methods run in one worker, and answer as they do in Node", async () => {
  for (const method of ["eigenfaces", "fisherfaces", "lbph"]) {
    const [ranked, progressed] = await page.evaluate(async (method) => {
      let progressed = false;
      globalThis.model = await train(method, patterns(5, 3), { onProgress: () => (progressed = true) });
      return [await (await load(await model.save())).nearest(pattern(2, 9), 5), progressed];
    }, method);
    assert.deepEqual(ranked, await (await train(method, patterns(5, 3))).nearest(pattern(2, 9), 5));
    assert.ok(progressed);
  }
  assert.equal(page.workers().length, 1);
});

test("a page trains on PGM and GIF files", needsData, async () => {
  const labels = await page.evaluate(async () => {
    const sets = [
      (person, take) => `data/orl/s${person}/${take + 1}.pgm`,
      (person, take) => `data/yale-a/subject0${person}/subject0${person}.${["happy", "sad"][take]}`,
    ];
    const label = async (path) => {
      const samples = [1, 2, 3].map(async (person) => ({
        label: `${person}`,
        image: await fetchBlob(path(person, 0)),
      }));
      return (await (await train("lbph", await Promise.all(samples))).nearest(await fetchBlob(path(2, 1))))[0].label;
    };
    return Promise.all(sets.map(label));
  });
  assert.deepEqual(labels, ["2", "2"]);
});

test("errors cross from the worker as OwnfaceError, and cancelling stops only its own call", async () => {
  const outcomes = await page.evaluate(async () => {
    const [model, controller] = [await train("lbph", patterns(2, 1)), new AbortController()];
    const calls = [
      train("fisherfaces", patterns(1, 3)),
      train("lbph", patterns(2, 1), { radius: () => 2 }),
      train("eigenfaces", patterns(20, 10), { signal: controller.signal, onProgress: () => controller.abort() }),
    ];
    const codes = await Promise.all(
      calls.map((call) => call.catch((error) => error instanceof OwnfaceError && error.code)),
    );
    return [...codes, (await model.nearest(pattern(1, 9)))[0].label];
  });
  assert.deepEqual(outcomes, ["bad-samples", "bad-option", "cancelled", "p1"]);
});

test("a gallery made in Node names the same person in a page", needsData, async () => {
  const faces = await createRecognizer();
  await faces.enroll("someone", shared("data/caltech/p01/image_0001.jpg"));
  const [inNode] = await faces.identify(shared("data/caltech/p01/image_0002.jpg"));
  const [inPage] = await page.evaluate(
    async (bytes) => {
      const faces = await createRecognizer({ gallery: new Uint8Array(bytes), passphrase: "open" });
      return faces.identify(await fetchBlob("data/caltech/p01/image_0002.jpg"));
    },
    [...(await faces.save({ passphrase: "open" }))],
  );
  assert.deepEqual([inPage.name, inNode.name], ["someone", "someone"]);
  assert.ok(Math.abs(inPage.distance - inNode.distance) < 0.02);
});

test("when the worker dies, waiting calls reject and stored people are intact", needsData, async () => {
  const starting = page.waitForEvent("worker");
  await page.evaluate(async () => {
    globalThis.faces = await createRecognizer({ store: "crash" });
    await faces.enroll("kept", await fetchBlob("inputs/plain.jpg"));
  });
  // The next frame that it reads traps, as running out of memory would.
  await (await starting).evaluate(() => {
    OffscreenCanvasRenderingContext2D.prototype.getImageData = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  const outcome = await page.evaluate(async () => {
    const calls = [faces.enroll("lost", await createImageBitmap(await fetchBlob("inputs/grey.jpg"))), faces.names()];
    const codes = await Promise.all(calls.map((call) => call.catch((error) => error.code)));
    return [codes, await (await createRecognizer({ store: "crash" })).names()];
  });
  assert.deepEqual(outcome, [["crashed", "crashed"], ["kept"]]);
});
