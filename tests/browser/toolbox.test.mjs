import assert from "node:assert/strict";
import { after, test } from "node:test";
import { at } from "../../scripts/lib/shell.mjs";
import { openPage } from "../support/page.mjs";

const { page, close } = await openPage({ routes: { "/tests/": at("tests") } });
after(close);

test("evaluate runs in a worker, can be cancelled, and gives plots that are sound XML", async () => {
  const result = await page.evaluate(async () => {
    const { evaluate } = await import("/ownface/browser/classic.js");
    const { plots } = await import("/ownface/browser/report.js");
    const { patterns } = await import("/tests/support/synthetic.mjs");
    const samples = patterns(4, 4).map(({ label, image }) => ({ label: `<b>&\u0001${label}`, image }));
    const controller = new AbortController();
    const endless = { random: 2, repeats: 1000, signal: controller.signal, onProgress: () => controller.abort() };
    const cancelled = await evaluate(samples, endless).catch(({ code }) => code);
    const evaluation = await evaluate(samples, { sweeps: true });
    const pictures = plots(evaluation).map(({ svg }) => new DOMParser().parseFromString(svg, "image/svg+xml"));
    return {
      cancelled,
      accuracies: evaluation.methods.map(({ accuracy }) => accuracy),
      sound: pictures.filter((picture) => !picture.querySelector("parsererror, b")).length,
    };
  });
  assert.deepEqual(result, { cancelled: "cancelled", accuracies: [1, 1, 1], sound: 7 });
});

test("a model that OpenCV wrote runs in a page, and goes back out", async () => {
  const { found, expected, written } = await page.evaluate(async () => {
    const { fromOpenCV, toOpenCV } = await import("/ownface/browser/opencv.js");
    const fixture = (name) => fetch(`/tests/fixtures/opencv/${name}`);
    const { probes, answers } = await (await fixture("answers-5.json")).json();
    const model = await fromOpenCV(await (await fixture("lbph-5.xml")).blob(), { numericLabels: true });
    const [found] = await model.nearest({ data: Uint8Array.from(probes[0]), width: 6, height: 8 });
    return { found, expected: answers["lbph-5.xml"][0], written: new TextDecoder().decode(await toOpenCV(model)) };
  });
  assert.equal(found.label, String(expected[0]));
  assert.ok(Math.abs(found.distance / expected[1] - 1) < 1e-3);
  assert.match(written, /^%YAML:1\.0\n---\nopencv_lbphfaces:/);
});
