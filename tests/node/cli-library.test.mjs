import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { test } from "node:test";
import { workspace } from "../support/cli.mjs";
import { needsData } from "../support/data.mjs";
import { photosOf } from "../support/demo.mjs";

const ODD = "<img onerror=x> #1.jpg";

/** Three photos of one person and two of another, and a further one of the first as the example. */
function library(context) {
  const place = workspace(context);
  const [ada, bob] = ["p01", "p03"].map((person) => photosOf(person).map((path) => readFileSync(path)));
  const names = ["a/1.jpg", "a/2.jpg", ODD, "b/1.jpg", "b/2.jpg"];
  for (const [index, photo] of [...ada.slice(1, 4), ...bob.slice(0, 2)].entries()) {
    place.write(`photos/${names[index]}`, photo);
  }
  place.write("ada.jpg", ada[0]);
  return place;
}

test("find prints the photos of one person, and writes nothing", needsData, async (context) => {
  const { run, folder, write } = library(context);
  const { code, stdout } = await run(["find", "ada.jpg", "photos"]);
  assert.deepEqual(
    [code, stdout.trim().split("\n").sort()],
    [0, [`photos/${ODD}`, "photos/a/1.jpg", "photos/a/2.jpg"]],
  );
  assert.deepEqual(readdirSync(folder), ["ada.jpg", "photos"]);
  assert.equal((await run(["find", "ada.jpg", "photos/b"])).code, 1);
  assert.equal((await run(["find", "photos"])).code, 2);
  assert.match((await run(["find", "ada.jpg", "photos/b/1.jpg", "photos"])).stderr, /b\/1.jpg shows another person/);
  write("photos/a/broken.jpg", "<html>");
  const broken = await run(["find", "ada.jpg", "photos/a"]);
  assert.deepEqual([broken.code, broken.stdout], [3, "photos/a/1.jpg\nphotos/a/2.jpg\n"]);
  assert.match(broken.stderr, /broken.jpg/);
});

test("group writes JSON, CSV and a contact sheet, and never over a photo", needsData, async (context) => {
  const { run, path } = library(context);
  const read = (name) => readFileSync(path(name), "utf8");
  const outputs = ["g.json", "g.csv", "g.html"].flatMap((name) => ["-o", name]);
  assert.equal((await run(["group", "photos", "photos/b/1.jpg", ...outputs])).code, 0);
  const groups = JSON.parse(read("g.json")).map((group) => group.map(({ path }) => path).sort());
  assert.deepEqual(groups, [
    [`photos/${ODD}`, "photos/a/1.jpg", "photos/a/2.jpg"],
    ["photos/b/1.jpg", "photos/b/2.jpg"],
  ]);
  assert.match(read("g.csv"), /^2,photos\/b\/2.jpg(,\d+){4}$/m);
  assert.ok(
    read("g.html").includes('src="photos/%3Cimg%20onerror%3Dx%3E%20%231.jpg"') && !read("g.html").includes(ODD),
  );

  const photo = read("ada.jpg");
  for (const flag of ["-o", "--cache"]) assert.equal((await run(["group", "photos", flag, "ada.jpg"])).code, 2);
  assert.equal(read("ada.jpg"), photo);
});

test(
  "a cache is used for the photos that have not changed, and forgets those that are gone",
  needsData,
  async (context) => {
    const { run, path, write } = library(context);
    const group = async () => JSON.parse((await run(["group", "photos", "--cache", "faces.cache"])).stdout);
    await group();
    assert.equal(statSync(path("faces.cache")).mode & 0o077, 0);
    // A box that no search gives shows where an answer came from.
    write("faces.cache", `${readFileSync(path("faces.cache"), "utf8").replaceAll(/"x":[\d.]+/g, '"x":-7')}["cut`);
    write("photos/a/1.jpg", readFileSync(path("photos/b/1.jpg")));
    rmSync(path("photos/a/2.jpg"));
    const [bob] = await group();
    assert.deepEqual(
      bob.map(({ path, box }) => [path, box.x === -7]),
      [
        ["photos/a/1.jpg", false],
        ["photos/b/1.jpg", true],
        ["photos/b/2.jpg", true],
      ],
    );
    assert.doesNotMatch(readFileSync(path("faces.cache"), "utf8"), /a\/2.jpg/);
  },
);
