import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate, tidy, train } from "ownface/classic";
import { notesOn } from "ownface/report";
import { pattern, patterns } from "../support/synthetic.mjs";

/** Nine good crops, after one that cannot be read and one on its side, and before a narrow one and two copies. */
const gathered = () =>
  [
    { label: "p0", image: new TextEncoder().encode("<html>") },
    { label: "p0", image: pattern(0, 7, 48, 40) },
    ...patterns(3, 3),
    { label: "p1", image: pattern(1, 7, 32, 48) },
    { label: "p0", image: pattern(0, 0) },
    { label: "p2", image: pattern(0, 0) },
  ].map((sample, position) => ({ ...sample, path: `${position}.pgm` }));

test("tidy leaves crops that any model takes, and says what became of the others", async () => {
  const samples = gathered();
  const tidied = await tidy(samples);
  assert.deepEqual([tidied.size, tidied.fitted, tidied.duplicates], [{ width: 40, height: 48 }, [11], [[2, 12, 13]]]);
  assert.deepEqual(tidied.samples.slice(0, -1), samples.slice(2, 11));
  const model = await train("eigenfaces", tidied.samples.slice(0, -1), { preset: "opencv" });
  assert.equal((await model.nearest(tidied.samples.at(-1).image))[0].label, "p1");

  const { unreadable, duplicates, fitted } = notesOn(tidied, samples);
  assert.match(unreadable.join("\n"), /^Left out 0\.pgm: .*\nLeft out 1\.pgm: The image is 48x40, but most .* 40x48/);
  assert.match(duplicates.join("\n"), /^Duplicates, .*: 2\.pgm, 12\.pgm\n.*"p0" and "p2".*: 2\.pgm, 13\.pgm$/);
  assert.match(fitted.join(), /11\.pgm/);
  assert.deepEqual(await tidy([]), { samples: [], size: null, unreadable: [], duplicates: [], fitted: [] });
});

test("evaluate fits shapes when asked, and keeps every position as it was given", async () => {
  const samples = gathered();
  await assert.rejects(evaluate(samples, { skipUnreadable: true }), /1\.pgm: The image is 48x40/);
  const descriptors = samples.map(({ label }, position) => ([1, 6].includes(position) ? null : [1, Number(label[1])]));
  const methods = ["lbph", { name: "given", descriptors }];
  const result = await evaluate(samples, { methods, skipUnreadable: true, fitShapes: true, test: [1, 6, 11] });
  assert.deepEqual([result.unreadable.map(({ sample }) => sample), result.fitted], [[0, 1], [11]]);
  assert.deepEqual(
    result.methods.map(({ tests, accuracy, noFace }) => [tests, accuracy, noFace]),
    [
      [2, 1, []],
      [2, 0.5, [6]],
    ],
  );
  assert.match(notesOn(result, samples).noFace.join(), /^given found no face in 6\.pgm/);
});
