import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { pgm, workspace } from "../support/cli.mjs";
import { needsData, shared } from "../support/data.mjs";
import { pattern } from "../support/synthetic.mjs";

/** A dry run opens no photo, so the files may be empty. */
function withFiles(context, ...files) {
  const space = workspace(context);
  for (const file of files) space.write(file, "");
  return { ...space, dryRun: (...args) => space.run(["enroll", "--dry-run", "--from", ...args]) };
}

test("a list's label is taken from the one column that can hold it", async (context) => {
  const { write, dryRun } = withFiles(context, "a.jpg", "b.jpg");
  for (const list of [
    "Name,Age,Photo\nAnn,9,a.jpg\nBo,9,b.jpg",
    "name,label,file\nx,Ann,a.jpg\nx,Bo,b.jpg",
    "ID,Name,Filename\n1041,Ann,a.jpg\n1042,Bo,b.jpg",
    "path,class,split\na.jpg,Ann,train\nb.jpg,Bo,train",
  ]) {
    write("list.csv", list);
    assert.equal((await dryRun("list.csv")).stdout, "Ann: 1 photo\nBo: 1 photo\n", list);
  }
  write("list.csv", "a.jpg;Ann Li\nb.jpg;Ann\u00a0Li");
  assert.equal((await dryRun("list.csv")).stdout, "Ann Li: 2 photos\n");
  write("list.csv", "Name,Age,Photo\n,9,a.jpg\n,10,b.jpg");
  assert.match((await dryRun("list.csv")).stderr, /row 2: the label is empty/);
});

test("a list with two readings is refused, and --label-column settles it", async (context) => {
  const { write, dryRun } = withFiles(context, "a.jpg", "b.jpg");
  for (const [list, doubt, columns, people] of [
    ["Name,Class,Photo\nAnn,5B,a.jpg\nBo,5B,b.jpg", /"Name", "Class"/, ["name"], ["Ann", "Bo"]],
    [
      "Photo;First name;Name\na.jpg;Ann;Li\nb.jpg;Bo;Li",
      /"First name", "Name"/,
      ["First name", "3"],
      ["Ann Li", "Bo Li"],
    ],
    ["Class,Kind,Photo\n5B,Ann,a.jpg\n5B,Bo,b.jpg", /"Class", "Kind"/, ["Kind"], ["Ann", "Bo"]],
    ["ID,Name,Photo\n17,Ann,a.jpg\n52,Ann,b.jpg", /"Name", "ID"/, ["Name", "ID"], ["Ann 17", "Ann 52"]],
    ["a.jpg,5B,Ann\nb.jpg,5B,Bo", /no header/, ["3"], ["Ann", "Bo"]],
  ]) {
    write("list.csv", list);
    const { code, stderr } = await dryRun("list.csv");
    assert.equal(code, 3, list);
    assert.match(stderr, doubt);
    assert.match(stderr, /--label-column/);
    const { stdout } = await dryRun("list.csv", "--json", ...columns.flatMap((column) => ["--label-column", column]));
    assert.deepEqual(
      JSON.parse(stdout).people,
      people.map((name) => ({ name, photos: 1 })),
    );
  }
  const unknown = await dryRun("list.csv", "--label-column", "Who");
  assert.equal(unknown.code, 2);
  assert.match(unknown.stderr, /"Who" matches 0 .*\(2, 3\)/);
  write("list.csv", "a.jpg,5B,Ann\nb.jpg,5B,Li, Bo");
  assert.match((await dryRun("list.csv", "--label-column", "3")).stderr, /row 2: it has more cells/);
});

test("a folder with two readings is refused, --layout settles it, and a dry run writes nothing", async (context) => {
  const { dryRun, folder } = withFiles(context, "all/Ada/2023/1.jpg", "all/Ada/2024/1.jpg");
  const refused = await dryRun("all");
  assert.equal(refused.code, 3);
  assert.match(refused.stderr, /"Ada" may be one person.*"2023".*--layout folders/);
  const { stdout, stderr } = await dryRun("all", "--layout", "folders");
  assert.equal(stdout, "Ada: 2 photos\n");
  assert.equal(stderr, "Read all with one person a subfolder (--layout folders): 2 photos of 1 person.\n");
  assert.deepEqual(readdirSync(folder), ["all"]);
});

test("the people are shown before any photo is opened, and cut short when many", async (context) => {
  const { run } = withFiles(context, ...Array.from({ length: 12 }, (_, index) => `all/${index + 1}.webp`));
  const { stderr } = await run(["enroll", "--from", "all", "--plain"]);
  assert.match(stderr, /one person a file.*12 people\.\n( {2}\d+: 1 photo\n){10} {2}… and 2 more.*\nerror: /);
});

test("two men of one first name are enrolled as two", needsData, async (context) => {
  const { run, write } = workspace(context);
  write("all/John Smith.pgm", readFileSync(shared("data/orl/s2/1.pgm")));
  write("all/John Doe.pgm", readFileSync(shared("data/orl/s6/1.pgm")));
  const { stdout } = await run(["enroll", "--from", "all", "--plain"]);
  assert.equal(stdout, "John Doe: 1 photo added, 1 in all.\nJohn Smith: 1 photo added, 1 in all.\n");
});

test("evaluate reads both of its sets as it is told", async (context) => {
  const { run, write } = workspace(context);
  for (const [person, name] of ["ada", "bob"].entries()) {
    for (const [take, file] of [`a/${name}_beach`, `a/${name}_home`, `b/${name}_work`].entries()) {
      write(`${file}.pgm`, pgm(pattern(person, take)));
    }
  }
  const args = ["evaluate", "a", "--test", "b", "-m", "lbph", "--json"];
  assert.match((await run(args)).stderr, /--layout prefix/);
  assert.deepEqual(JSON.parse((await run([...args, "--layout", "prefix"])).stdout).labels, ["ada", "bob"]);
});
