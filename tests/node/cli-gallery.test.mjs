import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { workspace } from "../support/cli.mjs";
import { needsData, SFACE, shared } from "../support/data.mjs";
import { headcount } from "../support/gallery-file.mjs";

const photo = (person, take) => shared("data/orl", `s${person}`, `${take}.pgm`);
const photos = (person) => [1, 3, 5].map((take) => photo(person, take));
const scene = shared("data/nonfaces/114740.jpg");
const secret = { OWNFACE_PASSPHRASE: "correct horse" };

test("enrol, verify, identify and forget, on an encrypted gallery", needsData, async (context) => {
  const { run, path, write, folder } = workspace(context);
  const code = async (...args) => (await run(args, secret)).code;
  assert.equal(
    (await run(["enroll", "Ada Lovelace", ...photos(2)], secret)).stdout,
    "Ada Lovelace: 3 photos added, 3 in all.\n",
  );
  assert.equal(await code("enroll", "unknown", ...photos(6)), 0);
  assert.ok(!readFileSync(path("gallery.ownface")).includes("Lovelace"));
  if (process.platform !== "win32") assert.equal(statSync(path("gallery.ownface")).mode & 0o777, 0o600);

  assert.equal(await code("verify", "Ada Lovelace", photo(2, 7)), 0);
  assert.equal(await code("verify", "Ada Lovelace", photo(6, 7)), 1);
  assert.equal(await code("verify", "Ada Lovelace", scene), 4);
  assert.equal(await code("verify", "Grace", photo(2, 7)), 5);
  assert.equal(await code("identify", photo(9, 1)), 1);
  const mixed = await run(["identify", photo(6, 7), photo(9, 1), "gone.jpg", scene], secret);
  assert.match(mixed.stdout, /7\.pgm: "unknown", .*\n.*1\.pgm: a stranger, .*\n.*: no face\n$/);
  assert.ok(mixed.code === 3 && mixed.stderr.includes("gone.jpg"));

  assert.equal(await code("forget", "unknown"), 0);
  assert.equal(await code("forget", "unknown"), 5);
  write("secret.txt", "correct horse\r\n");
  const { stdout } = await run(["people", "--json", "--passphrase-file", "secret.txt"]);
  assert.deepEqual(headcount(JSON.parse(stdout)), [{ name: "Ada Lovelace", samples: 3 }]);
  assert.deepEqual(readdirSync(folder), ["gallery.ownface", "secret.txt"]);
});

test("a failure leaves the gallery as it was", needsData, async (context) => {
  const { run, path, write } = workspace(context);
  const refused = await run(["enroll", "Ada", photo(2, 1)]);
  assert.ok(refused.code === 2 && refused.stderr.includes("--plain") && !existsSync(path("gallery.ownface")));
  await run(["enroll", "Ada", photo(2, 1)], secret);
  const saved = readFileSync(path("gallery.ownface"));
  for (const [content, args, env, expected] of [
    [saved, [photo(6, 1), scene], secret, 4],
    [saved, [photo(6, 1)], { OWNFACE_PASSPHRASE: "wrong" }, 5],
    [saved, [photo(6, 1), "--plain"], {}, 5],
    [saved.subarray(0, -9), [photo(6, 1)], secret, 5],
    [Buffer.from("my thesis"), [photo(6, 1), "--plain"], {}, 5],
    [Buffer.alloc(0), [photo(6, 1), "--plain"], {}, 5],
  ]) {
    write("gallery.ownface", content);
    assert.equal((await run(["enroll", "Grace", ...args], env)).code, expected);
    assert.deepEqual(readFileSync(path("gallery.ownface")), content);
  }
});

test("enrolments at the same time are all kept", needsData, async (context) => {
  const { run } = workspace(context);
  await Promise.all([1, 2, 3].map((person) => run(["enroll", `p${person}`, photo(person, 1), "--plain"])));
  const people = JSON.parse((await run(["people", "--json"])).stdout);
  assert.deepEqual(people.map(({ name }) => name).sort(), ["p1", "p2", "p3"]);
});

test("a whole folder is enrolled, with doubts and omissions told", needsData, async (context) => {
  const { run, write } = workspace(context);
  const files = { "Ada/1": photo(2, 1), "Ada/2": scene, "Twin/1": photo(2, 3) };
  for (const [name, source] of Object.entries(files)) write(`people/${name}`, readFileSync(source));
  const { stdout, stderr } = await run([
    "enroll",
    "--from",
    "people",
    "--skip-unusable",
    "--plain",
    "--method",
    "eigenfaces",
  ]);
  assert.equal(stdout, "Ada: 1 photo added, 1 in all.\nTwin: 1 photo added, 1 in all.\n");
  assert.match(stderr, /Left out people.Ada.2/);
  assert.match(stderr, /already enrolled as Ada/);
});

test("people are renamed, merged, given data and relieved of a sample", needsData, async (context) => {
  const { run } = workspace(context);
  const json = async (...args) => JSON.parse((await run([...args, "--json"])).stdout);
  await run(["enroll", "Ada", photo(2, 1), photo(2, 3), "--plain"]);
  await run(["enroll", "A. L.", photo(2, 5)]);
  const mixed = await run(["enroll", "Ada", photo(2, 7), photo(6, 1)]);
  assert.ok(mixed.code === 4 && /s6.1\.pgm \(Ada\).*--force/.test(mixed.stderr), mixed.stderr);
  const [{ id }] = await json("people");
  const [oldest] = await json("samples", "Ada");
  for (const [args, code] of [
    [["rename", "Ada", "A. L."], 2],
    [["rename", "Ada", "Lovelace"], 0],
    [["merge", "Lovelace", "A. L."], 0],
    [["set-data", "Lovelace", "{room: 12}"], 2],
    [["set-data", "Lovelace", '{"room": 12}'], 0],
    [["remove-sample", oldest.id], 0],
    [["remove-sample", oldest.id], 5],
  ])
    assert.equal((await run(args)).code, code, args.join(" "));
  assert.deepEqual(await json("people"), [{ id, name: "Lovelace", samples: 2, data: { room: 12 } }]);
});

test(
  "a gallery that kept its pictures moves to SFace, which is then found in its usual place",
  needsData,
  async (context) => {
    const { run, write } = workspace(context);
    write("models/sface.onnx", readFileSync(SFACE.source));
    await run(["enroll", "Ann", ...photos(2), "--keep-pictures", "-g", "old"], secret);
    const moved = await run(["import", "old", "--model", "models/sface.onnx"], secret);
    assert.equal(moved.stdout, "Added 3 samples, and 1 new name, to gallery.ownface.\n");
    assert.equal((await run(["verify", "Ann", photo(2, 7)], secret)).code, 0);

    await run(["enroll", "Ann", photo(6, 1), "--keep-pictures", "--plain", "-g", "other"]);
    const clash = await run(["import", "other", "--source-plain"], secret);
    assert.ok(clash.code === 5 && /"Ann" does not match.*--rename/.test(clash.stderr), clash.stderr);
    await run(["import", "other", "--source-plain", "--rename", "Ann=Ann B."], secret);
    assert.equal((await run(["people"], secret)).stdout, "Ann: 3 photos\nAnn B.: 1 photo\n");
  },
);
