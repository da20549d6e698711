// Runs each ```js block of the README, as it stands, in an app that has installed the tarball.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { at } from "../../scripts/lib/shell.mjs";
import { dataSet, needsData, shared, split } from "../support/data.mjs";
import { installApp } from "../support/installed.mjs";

const app = installApp();
const blocks = [...readFileSync(at("README.md"), "utf8").matchAll(/^```js\r?\n(.*?)^```/gms)].map(([, code]) => code);

/** What each example must have computed, by a variable that it declares. */
const CHECKS = {
  match: "assert.equal(match, true);",
  faces: 'await faces.enroll("Grace", stranger); assert.equal((await faces.identify(stranger))[0].name, "Grace");',
  label: "assert.equal(label, samples[0].label);",
};

test("the README has examples", () => assert.ok(blocks.length > 0));

for (const [index, code] of blocks.entries()) {
  test(`example ${index + 1} of the README runs`, needsData, async () => {
    const photo = (name) => shared("data/caltech", `${name}.jpg`);
    // One person at one webcam, who is enrolled on one day and comes back on another.
    const frame = (name) => shared("data/nuaa/live/0001", `${name}.jpg`);
    const given = {
      photo1: frame("day1-0000"),
      photo2: frame("day1-0242"),
      selfie: frame("day2-0000"),
      // Node has no <video>, so a photo stands for its frame.
      video: frame("day2-0243"),
      stranger: photo("p02/image_0022"),
      samples: split(dataSet("orl"), 2).train,
    };
    cpSync(shared("models/face_recognition_sface_2021dec_int8bq.onnx"), app.path("models/sface.onnx"));
    const checks = Object.keys(CHECKS).filter((name) => new RegExp(`^const [^=]*\\b${name}\\b`, "m").test(code));
    assert.ok(checks.length > 0, "Add a check of this example's result to CHECKS.");
    const before = ['import assert from "node:assert/strict";', `Object.assign(globalThis, ${JSON.stringify(given)});`];
    writeFileSync(app.path("example.js"), [...before, code, ...checks.map((name) => CHECKS[name])].join("\n"));
    const printed = await app.node("example.js");
    if (code.includes("console.log(name")) assert.match(printed, /^Ada /);
  });
}
