// The main paths in each engine, on drawn faces, so that they are tested with no data set.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inEveryEngine } from "../support/engines.mjs";
import { DRAWING_ROUTES } from "../support/page.mjs";

async function setUp() {
  Object.assign(globalThis, await import("/support/drawn.js"));
  globalThis.open = (store) => ownface.createRecognizer({ ...FOR_DRAWINGS, store });
  globalThis.faces = await open();
  globalThis.takes = (person, ...takes) => takes.map((take) => portrait([person], { take }));
  await faces.enroll("Ada", takes(ADA, 0, 1, 2));
  await faces.enroll("Bob", takes(BOB, 0, 1, 2));
}

inEveryEngine({ routes: DRAWING_ROUTES, setUp }, (evaluate) => {
  test("verify, identify and compare tell two people apart", async () => {
    const answers = await evaluate(async () => [
      (await faces.verify("Ada", ...takes(ADA, 3))).match,
      (await faces.verify("Ada", ...takes(BOB, 3))).match,
      (await faces.compare(...takes(BOB, 3, 4))).match,
      (await faces.identify(portrait([BOB, ADA]))).sort((a, b) => a.box.x - b.box.x).map(({ name }) => name),
      (await failureOf(faces.verify("Ada", portrait([BOB, ADA])))).code,
      (await faces.verify("Ada", portrait([ADA, ADA]))).match,
    ]);
    assert.deepEqual(answers, [true, false, true, ["Bob", "Ada"], "multiple-faces", true]);
  });

  test("a store and a sealed file bring everyone back", async () => {
    const answers = await evaluate(async () => {
      const [first, passphrase] = [await open("engines"), "a long phrase"];
      await first.import(await faces.save({ passphrase }), { passphrase });
      await first.forget("Bob");
      await first.dispose();
      const second = await open("engines");
      const answers = [await second.names(), (await second.verify("Ada", ...takes(ADA, 3))).match];
      await second.erase();
      return answers;
    });
    assert.deepEqual(answers, [["Ada"], true]);
  });

  test("files are described on several workers, and grouped", async () => {
    const groups = await evaluate(async () => {
      const canvases = [...takes(ADA, 0, 1, 2), ...takes(BOB, 0, 1)];
      const [files, photos] = [
        await Promise.all(canvases.map((canvas) => new Promise((resolve) => canvas.toBlob(resolve)))),
        [],
      ];
      for await (const { index, faces: found } of faces.describeAll(files)) photos[index] = found;
      return (await faces.group(photos)).map((group) => group.map(({ photo }) => photo));
    });
    assert.deepEqual(groups, [
      [0, 1, 2],
      [3, 4],
    ]);
  });

  test("unlock lets in the person who does as asked, and not a still or another", async () => {
    const reasons = await evaluate(async () => {
      const attempt = async (person, mouth) => {
        let asked;
        function* frames() {
          for (let frame = 0; frame < 25; frame++)
            yield portrait([person], { mouth: asked === "open-mouth" ? mouth : 0 });
        }
        const onPrompt = ({ ask }) => (asked = ask);
        return (await faces.unlock("Ada", frames(), { challenges: ["open-mouth"], count: 1, onPrompt })).reason;
      };
      return [await attempt(ADA, 0), await attempt(BOB, 14), await attempt(ADA, 14)];
    });
    assert.deepEqual(reasons, ["timeout", "no-match", null]);
  });

  test("a watch follows a phone that is turned, and a switch to another camera", async () => {
    const seen = await evaluate(async () => {
      const [camera, seen] = [await drawnCamera([ADA]), []];
      let tracks = [];
      const watch = await faces.watch(camera.video, { onFrame: (latest) => (tracks = latest) });
      const see = async (name, middle) => {
        const isThere = ({ box }) => Math.abs(box.x + box.width / 2 - middle) < 20;
        await until(() => tracks.length === 1 && tracks[0].name === name && isThere(tracks[0]));
        seen.push([name, camera.video.videoWidth]);
      };
      await see("Ada", 320);
      camera.show([ADA], { width: 480, height: 640 });
      await see("Ada", 240);
      await camera.switchTo([BOB], { width: 400, height: 300 });
      await see("Bob", 200);
      await watch.stop();
      camera.stop();
      return seen;
    });
    assert.deepEqual(seen, [
      ["Ada", 640],
      ["Ada", 480],
      ["Bob", 400],
    ]);
  });
});
