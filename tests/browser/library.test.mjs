import assert from "node:assert/strict";
import { after, test } from "node:test";
import { needsData, shared } from "../support/data.mjs";
import { photosOf } from "../support/demo.mjs";
import { openPage } from "../support/page.mjs";

const { page, close } = await openPage();
after(close);

test("a page describes files on two workers, groups them, and lets the workers go", needsData, async () => {
  const urls = ["p01", "p03"]
    .flatMap((person) => photosOf(person).slice(0, 3))
    .map((path) => path.replace(shared(), "/shared"));
  let started = 0;
  page.on("worker", () => started++);
  const { groups, errors } = await page.evaluate(async (urls) => {
    const detector = { preset: "yunet", source: "/shared/models/face_detection_yunet_2023mar.onnx" };
    globalThis.faces = await (await import("/ownface/browser/index.js")).createRecognizer({ workers: 2, detector });
    const files = await Promise.all(urls.map(async (url) => (await fetch(url)).blob()));
    const [photos, errors] = [[], []];
    for await (const { index, faces: found, error } of faces.describeAll([...files, new Blob([])], { minFace: 0.1 })) {
      photos[index] = found;
      if (error) errors.push([index, error.code]);
    }
    return { groups: await faces.group(photos), errors };
  }, urls);
  assert.deepEqual(
    groups.map((group) => group.map(({ photo }) => photo).join("")),
    ["012", "345"],
  );
  assert.deepEqual([errors, started], [[[6, "bad-image"]], 3]);
  while (page.workers().length > 1) await new Promise((resolve) => setTimeout(resolve, 20));
});
