// A short form of benches/memory.mjs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { needsData } from "../support/data.mjs";
import { inChromium, inNode } from "../support/endurance.mjs";

/** A recognizer takes over five times this, and a frame that was kept would take a third of it. */
const SLACK = 1.5e6;

for (const [where, start] of Object.entries({ Node: inNode, Chromium: inChromium })) {
  test(`memory stays flat in ${where}, over frames and over rounds of create and dispose`, needsData, async (t) => {
    const runner = await start();
    t.after(runner.close);
    await runner.frames(20);
    await runner.rounds(1);
    const before = await runner.memory();
    assert.ok(before > 5 * SLACK, `${before} bytes cannot include the recognizer`);
    assert.deepEqual([await runner.frames(150), await runner.rounds(5)], [150, 5]);
    const growth = (await runner.memory()) - before;
    assert.ok(growth < SLACK, `it grew by ${growth} bytes`);
  });
}
