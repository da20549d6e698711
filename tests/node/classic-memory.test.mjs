import assert from "node:assert/strict";
import { test } from "node:test";
import { train } from "ownface/classic";
import { patterns } from "../support/synthetic.mjs";

// V8 collects all garbage each time that a large memory grows, which takes longer than training does.
test("models that are trained in a row make the engine's memory grow in few steps", async (context) => {
  const instantiate = context.mock.method(WebAssembly, "instantiate");
  const samples = patterns(20, 10);
  const options = { preset: "opencv", worker: false };
  const models = [await train("lbph", samples, options)];
  const made = await instantiate.mock.calls[0].result;
  const { memory } = (made.instance ?? made).exports;

  const sizes = new Set();
  const onProgress = () => sizes.add(memory.buffer.byteLength);
  while (models.length < 12) models.push(await train("lbph", samples, { ...options, onProgress }));
  assert.ok(sizes.size > 1 && sizes.size < models.length, `${sizes.size} sizes`);
});
