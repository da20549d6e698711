import assert from "node:assert/strict";
import { test } from "node:test";
import { labelFiles } from "ownface/report";

const labelsOf = (paths, options) => labelFiles(paths.split("|"), options).samples.map(({ label }) => label);

test("files are labelled by their folder or their name", () => {
  for (const [paths, expected] of [
    ["s10/1.pgm|s2/10.pgm|s2/2.PGM", ["s2", "s2", "s10"]],
    ["drop/faces/Ada/2020/a.jpg|drop/faces/Grace/b", ["Ada", "Grace"]],
    ["set\\Ada\\a.jpg|set\\007\\a.jpg", ["007", "Ada"]],
    ["Zoe\u0308/a.jpg|Zo\u00eb/b.jpg|__proto__/a.jpg", ["Zoë", "Zoë", "__proto__"]],
    ["yale/subject01.happy|yale/subject01.sad.gif|yale/subject02.sad", ["subject01", "subject01", "subject02"]],
    ["User.1.1.jpg|User.1.2.jpg|User.2.1.jpg", ["User.1", "User.1", "User.2"]],
    ["J._Doe_0001.jpg|J._Doe_0002.jpg|J._Roe_0001.jpg", ["J._Doe", "J._Doe", "J._Roe"]],
    ["Ada.jpg|Ada (2).jpg|Grace.jpg", ["Ada", "Ada", "Grace"]],
    ["b01_P00A+000E+00.png|b01_P00A+005E+10.png|b02_P00A+000E+00.png", ["b01", "b01", "b02"]],
    ["ada1.png|ada2.png|grace1.png", ["ada", "ada", "grace"]],
  ]) {
    assert.deepEqual(labelsOf(paths), expected, paths);
  }
  assert.deepEqual(labelsOf("Ada/home_1.jpg|Ada/home_2.jpg|Ada/work_1.jpg", { onePerson: true }), [
    "Ada",
    "Ada",
    "Ada",
  ]);
  assert.throws(() => labelsOf("IMG_001.jpg|IMG_002.jpg"), { code: "bad-samples", message: /subfolder/ });
  assert.throws(() => labelsOf("README"), { message: /is an image/ });
});

test("strays are set aside, and a test folder is marked", () => {
  const strays = [".DS_Store", "README", "__MACOSX/a/1.jpg", "test/a/._1.jpg", "test/a/Thumbs.db", "test/a/notes.TXT"];
  assert.deepEqual(labelFiles([...strays, "train/a/1.jpg", "test/a/1.jpg", "train/b/readme.png", "test/cover.png"]), {
    samples: [
      { path: "test/a/1.jpg", label: "a", test: true },
      { path: "train/a/1.jpg", label: "a", test: false },
      { path: "train/b/readme.png", label: "b", test: false },
    ],
    skipped: strays,
    unlabelled: ["test/cover.png"],
    layout: "folders",
  });
});

const photosCalled = (stems) => stems.split("|").map((stem) => `${stem}.jpg`);
const peopleIn = (paths, options) => [...new Set(labelFiles(paths, options).samples.map(({ label }) => label))].sort();

test("a flat folder with one photo a person is one person a file", () => {
  for (const stems of [
    "John Smith|John Doe",
    "John Smith|John Doe|Jane Smith|Jane Doe|Ada",
    "John_Smith|John_Doe|Mary_Jones|Mary_Roe",
    "Anna van Dijk|Anna de Vries|Émile Zola|Émile Roux",
    "john.smith|john.doe|mary.jones|ada.king|bob.ray",
    "emp_1041|emp_1042",
    "emp_0001|emp_0002|staff_0001|staff_0002",
    "E1041|E1042",
    "1041_John Smith|1042_John Doe",
    "1|2|10|11",
    "2023|2024",
    "ada|grace",
    "Ada",
  ]) {
    for (const onePerson of [false, true]) {
      assert.deepEqual(peopleIn(photosCalled(stems), { onePerson }), stems.split("|").sort(), stems);
    }
  }
});

test("names that count or describe each person's photos are joined", () => {
  for (const [stems, people] of [
    ["Ada_Lovelace_0001|Grace_Hopper_0001", "Ada_Lovelace|Grace_Hopper"],
    ["Ada_King_0003|Ada_King_0007|Ada_Roe_0001|Bo_Li_0001|Cy_Wu_0001", "Ada_King|Ada_Roe|Bo_Li|Cy_Wu"],
    ["Ada|Ada (2)|Bob|Cy|Di", "Ada|Bob|Cy|Di"],
    ["John Smith 1|John Smith 2|John Doe 1|John Doe 2", "John Doe|John Smith"],
    ["emp_1041_1|emp_1041_2|emp_1042_1", "emp_1041|emp_1042"],
    ["Ada_Front|Ada_Left|Bob_Front|Bob_Left", "Ada|Bob"],
    ["s1-left_light|s1-right_light|s2-left_light", "s1|s2"],
    ["s1_beach|s1_home|s2_work", "s1|s2"],
    ["subject01.centerlight|subject01.noglasses|subject02.wink", "subject01|subject02"],
    ["yaleB01_P00A+000E-20|yaleB01_P00A+000E-35|yaleB02_P00A+000E-20|yaleB02_P00A+000E-35", "yaleB01|yaleB02"],
  ]) {
    assert.deepEqual(peopleIn(photosCalled(stems)), people.split("|"), stems);
  }
});

test("names with two readings are refused, and the layout settles them", () => {
  for (const [stems, prefixes] of [
    ["sales_1041|sales_1042|hr_2210|hr_2211", "hr|sales"],
    ["ada_1|ada_2", "ada"],
    ["Ada_Beach|Ada_Park|Bob_Beach|Bob_Park", "Ada|Bob"],
    ["Ada Smiling|Ada Beach|Bob", "Ada|Bob"],
    ["john.smith|john.doe", "john"],
    ["ada_beach|ada_home|bob_work|bob_park", "ada|bob"],
    ["ada_1|ada_2|emp_1041|emp_1042", "ada|emp"],
  ]) {
    const paths = photosCalled(stems);
    const message = /may be one person or two.*layout: "prefix".*layout: "files"/;
    assert.throws(() => labelFiles(paths), { code: "bad-samples", message }, stems);
    assert.deepEqual(peopleIn(paths, { layout: "prefix" }), prefixes.split("|"));
    assert.deepEqual(peopleIn(paths, { layout: "files" }), stems.split("|").sort());
  }
  for (const stems of [
    "IMG_1041|IMG_1042|DSC_0001|DSC_0002",
    "20230101_1|20230101_2|20230102_1",
    "photo (1)|photo (2)",
  ]) {
    assert.throws(() => labelFiles(photosCalled(stems)), { message: /do not say who is shown/ }, stems);
  }
  assert.throws(() => labelFiles(["a.jpg"], { layout: "flat" }), { code: "bad-option" });
  assert.throws(() => labelFiles(["a.jpg"], { layout: "folders" }), { message: /No image is in a subfolder/ });
});

test("folders that may not be people are refused, and the layout settles them", () => {
  for (const [stems, options, people] of [
    ["Ada/2023/a|Ada/2024/b", {}, ["Ada"]],
    ["Ada/2023/a|Ada/2024/b", { onePerson: true }, ["Ada"]],
    ["Ada/home/a|Ada/work/b", { onePerson: true }, ["Ada"]],
    ["Ada/2023/a|Ada/2023/b", { onePerson: true }, ["Ada"]],
    ["Ada photos/home/a|Ada photos/work/b", { onePerson: true }, ["Ada photos"]],
    ["Ada/1|Ada/2", {}, ["Ada"]],
    ["Acme/John Smith|Acme/John Doe", { onePerson: true }, ["Acme"]],
    ["2023/a|2024-05-01/b", {}, ["2023", "2024-05-01"]],
    ["faces/Ada/1|faces/Bob/1|docs/logo", {}, ["docs", "faces"]],
    ["Ada/1|Bob/1|x|y|z", {}, ["Ada", "Bob"]],
  ]) {
    const paths = photosCalled(stems);
    assert.throws(() => labelFiles(paths, options), { code: "bad-samples", message: /layout: "folders"/ }, stems);
    assert.deepEqual(peopleIn(paths, { ...options, layout: "folders" }), people, stems);
  }
  assert.deepEqual(peopleIn(photosCalled("Ada/2023/a|Ada/2024/b|Bob/2024/c"), { onePerson: true }), ["Ada", "Bob"]);
  assert.deepEqual(peopleIn(photosCalled("Val/1|Val/2"), { onePerson: true }), ["Val"]);
});

test("a picture beside the set is listed, and changes no label", () => {
  for (const stems of [
    "train/Ada/1|train/Bob/1|test/Ada/2|test/Bob/2",
    "train/ada.1|train/bob.1|test/ada.2|test/bob.2",
    "faces/Ada/1|faces/Bob/1",
    "staff_photos/Ada/1|staff_photos/Bob/1",
    "orl/s1/1|orl/s2/1",
    "drop/train/Ada/1|drop/train/Bob/1|drop/test/Ada/2",
    "staff/John Smith|staff/John Doe",
  ]) {
    const paths = photosCalled(stems);
    for (const options of [{}, { onePerson: true }]) {
      const clean = labelFiles(paths, options);
      assert.equal(peopleIn(paths, options).length, 2, stems);
      assert.deepEqual(labelFiles([...paths, "cover.png"], options), { ...clean, unlabelled: ["cover.png"] }, stems);
    }
  }
  const { samples, unlabelled } = labelFiles(
    photosCalled("set/cover|set/docs/logo|set/test/Ada/2|set/train/Ada/1|set/train/Bob/1"),
  );
  assert.deepEqual(
    samples.map(({ label, test }) => `${label} ${test}`),
    ["Ada true", "Ada false", "Bob false"],
  );
  assert.deepEqual(unlabelled, ["set/cover.jpg", "set/docs/logo.jpg"]);
});
