// Strangers must not come to match because their photos are bad in the same way.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "../../dist/node/classic.js";
import { createRecognizer } from "../../dist/node/index.js";
import { dataSet, needsData, split } from "../support/data.mjs";
import { SPOILS } from "../support/spoil.mjs";
import { remap } from "../support/transform.mjs";

for (const method of ["neural", "fisher-lbp", "lbph"]) {
  test(`${method} keeps strangers apart in spoilt photos`, needsData, async () => {
    const faces = await createRecognizer({ method, minFace: 0.15 });
    const photos = await Promise.all(
      split(dataSet("orl"), 1)
        .train.slice(0, 16)
        .map(({ image }) => decode(image)),
    );
    const found = await Promise.all(photos.map(async (photo) => (await faces.detect(photo))[0]));
    let compared = 0;
    for (const [name, spoil] of Object.entries(SPOILS)) {
      const described = await Promise.all(photos.map((photo, i) => faces.describe(spoil(photo, found[i], i))));
      const usable = described.flatMap((found) => found.slice(0, 1));
      const verdicts = await Promise.all(usable.flatMap((a, i) => usable.slice(0, i).map((b) => faces.compare(a, b))));
      assert.ok(!verdicts.some(({ match }) => match), name);
      compared += verdicts.length;
    }
    assert.ok(compared > 1000);
  });

  test(`${method} takes a mirrored preview for the same person`, needsData, async () => {
    const faces = await createRecognizer({ method });
    const photo = await decode(dataSet("caltech")[0].image);
    const { distance, threshold } = await faces.compare(
      photo,
      remap(photo, photo, (x, y) => [photo.width - x, y]),
    );
    assert.ok(distance < 0.7 * threshold, `${distance}`);
  });
}
