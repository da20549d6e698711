// Engines that are too old, or compute wrongly, are acted out by changing what WebAssembly offers.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { createRecognizer } from "ownface";
import { train } from "ownface/classic";
import { at } from "../../scripts/lib/shell.mjs";
import { workspace } from "../support/cli.mjs";
import { patterns } from "../support/synthetic.mjs";

/** An instruction's second byte, and that of another with the same operands. */
const MISTAKES = {
  "f32x4.mul": [0xe6, 0xe4],
  "i32x4.dot_i16x8_s": [0xba, 0xb5],
  "i32x4.max_s": [0xb8, 0xb6],
};

for (const [name, [right, wrong]] of Object.entries(MISTAKES)) {
  test(`an engine that gets ${name} wrong is not used`, async (t) => {
    const { folder: assets, path, write } = workspace(t);
    cpSync(at("dist/assets"), assets, { recursive: true });
    const [from, to] = [right, wrong].map((opcode) => String.fromCharCode(0xfd, opcode, 1));
    for (const file of ["faces.wasm", "faces_relaxed.wasm", "classic.wasm"]) {
      write(file, Buffer.from(readFileSync(path(file), "latin1").replaceAll(from, to), "latin1"));
    }
    const refusal = { code: "unsupported", message: /computes WebAssembly SIMD wrongly.*Safari 16.5/ };
    await assert.rejects(createRecognizer({ assets }), refusal);
    if (name === "f32x4.mul") await assert.rejects(train("lbph", patterns(2, 2), { assets, worker: false }), refusal);
  });
}

test("an engine that lacks something is told the true cause", async (t) => {
  const { WebAssembly: real } = globalThis;
  t.after(() => Object.assign(globalThis, { WebAssembly: real }));
  const without = (type) =>
    Object.create(real, { validate: { value: (bytes) => !bytes.includes(type) && real.validate(bytes) } });
  for (const [offered, message] of [
    [undefined, /turned off.*Lockdown Mode/],
    [without(0x7b), /no WebAssembly SIMD.*Chrome 96, Firefox 114, Safari 16.5/],
    [without(0x6f), /no reference types.*Chrome 96/],
  ]) {
    globalThis.WebAssembly = offered;
    await assert.rejects(createRecognizer(), { code: "unsupported", message });
  }
});
