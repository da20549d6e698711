import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createRecognizer } from "ownface";
import { decode } from "ownface/classic";
import { needsData, shared } from "../support/data.mjs";
import { GROUP_PHOTO, openDemo, photosOf } from "../support/demo.mjs";
import { overlap } from "../support/transform.mjs";

test("a visit with a camera", needsData, async (t) => {
  const [ada, stranger] = [photosOf("p01"), photosOf("p02")];
  const demo = await openDemo(t, { film: [ada[0]] });
  const { page, camera, press, see, names } = demo;
  const restartWith = async (images, options) => {
    if (await page.getByRole("button", { name: "Stop camera" }).isVisible()) await press("Stop camera");
    await camera.film(images, options);
    await press("Start camera");
  };

  await t.test("guided enrolment says what to change, and can be cancelled", async () => {
    // The models arrive only after Enrol has been pressed, as on a slow line.
    await page.addInitScript(() => {
      if (sessionStorage.wasSlow) return;
      sessionStorage.wasSlow = true;
      const { postMessage } = Worker.prototype;
      const pressed = new Promise((resolve) => addEventListener("submit", () => setTimeout(resolve, 1000)));
      Worker.prototype.postMessage = function (request, transfer) {
        if (request.method === "open") pressed.then(() => postMessage.call(this, request, transfer));
        else postMessage.call(this, request, transfer);
      };
    });
    await page.reload();
    await restartWith([ada[0]], { gain: 0.18 });
    await page.locator("#name").fill("Ada");
    await page.locator("#enrol-button").dblclick({ delay: 150 });
    await see("#prompt", "more light");
    await press("Enrol");
    await see("#news", "taking pictures already");
    await press("Cancel");
    await see("#faces", "Nobody is enrolled yet");
    assert.deepEqual(await names(), []);
  });

  await t.test("it takes its own frames, and the person is then named", async () => {
    await restartWith([ada[0], ada[1], ada[3]]);
    await demo.enrol("Ada");
    await see("#people li", /Ada[1-5] samples?/);
    await restartWith([ada[4]]);
    await see(".box.known", "Ada");
    await see("#faces .known", /Distance 0\.\d\d, within the threshold of 0\.\d\d/);
    await see("#timing", /\d ms a frame/);
    await see("#faces-spoken", "In view: Ada.");
    await demo.checkAccess();
  });

  await t.test("a stranger gets no name", async () => {
    await restartWith([stranger[0]]);
    await see("#faces .stranger", "over the threshold");
    assert.equal(await page.locator(".known").count(), 0);
  });

  await t.test("in the mirrored preview, the box is on the face and its label is not mirrored", async () => {
    await restartWith([ada[4]], { shift: -130, framesEach: 1 });
    await see(".box.known", "Ada");
    const [picture, box] = await Promise.all(["#picture", ".box"].map((part) => page.locator(part).boundingBox()));
    const faces = await createRecognizer();
    const [seen] = await faces.detect(await page.locator("#picture").screenshot());
    await faces.dispose();
    assert.ok(seen.box.x + seen.box.width / 2 > picture.width / 2, "a face on the frame's left shows on the right");
    assert.ok(overlap(seen.box, { ...box, x: box.x - picture.x, y: box.y - picture.y }) > 0.7);
    const flips = await page.locator(".box p").evaluate((label) => {
      const chain = (element) => (element ? [element, ...chain(element.parentElement)] : []);
      return chain(label).filter((element) => new DOMMatrix(getComputedStyle(element).transform).a < 0).length;
    });
    assert.equal(flips, 0);
  });

  await t.test("unlock asks only for the ticked prompt, and points to the user's own left", async () => {
    await demo.go("Unlock");
    for (const name of ["Turn right", "Blink", "Open the mouth"]) await page.getByLabel(name).uncheck();
    await restartWith([ada[0]]);
    await see("button", "Stop camera");
    await press("Unlock");
    await see("#prompt", "to your left");
    const arrow = await page.locator("#prompt-text").evaluate((text) => getComputedStyle(text, "::before").content);
    assert.match(arrow, /←/);
    await press("Cancel");
    await see("#lock-state", /^Locked$/);
  });

  await t.test("a stranger does not unlock", async () => {
    await restartWith([stranger[0]]);
    await see("button", "Stop camera");
    await press("Unlock");
    await see("#lock", "Still locked");
    await demo.checkAccess();
  });

  await t.test("the camera is off in the lab", async () => {
    const track = await page.evaluateHandle(() => document.querySelector("video").srcObject.getTracks()[0]);
    await demo.go("Lab");
    await see("h1:visible", "lab");
    assert.equal(await track.evaluate(({ readyState }) => readyState), "ended");
    await demo.go("Recognise");
  });

  await t.test("after a reload the person is still known, and with no network", async () => {
    await see("#offline", "Ready to work offline");
    demo.server.close();
    await page.reload();
    await restartWith([ada[4]]);
    await see(".box.known", "Ada");
  });

  await t.test("nothing left the page", () => {
    const sent = demo.requests.filter((request) => !request.url().startsWith("blob:"));
    assert.ok(sent.some((request) => request.url().endsWith("blazeface-short.tflite")));
    for (const request of sent) {
      assert.ok(request.url().startsWith(demo.url), request.url());
      assert.doesNotMatch(request.url(), /\?/);
      assert.deepEqual([request.method(), request.postData()], ["GET", null]);
    }
    assert.deepEqual(demo.faults, []);
  });
});

test("a turn to the user's own left unlocks, under a mirrored preview", needsData, async (t) => {
  // In the second take the nose points to the right of the frame.
  const takes = [7, 10].map((take) => shared(`data/orl/s4/${take}.pgm`));
  const demo = await openDemo(t);
  const { page, press, see } = demo;
  await demo.choose("Choose photos", takes);
  await page.getByLabel("All these photos").check();
  await demo.enrol("Ada");
  await demo.go("Unlock");
  for (const name of ["Turn right", "Blink", "Open the mouth"]) await page.getByLabel(name).uncheck();

  // A film cannot follow prompts, so this camera is a canvas that turns for as long as it is asked to.
  const pictures = await Promise.all(takes.map((take) => decode(take)));
  await page.evaluate(
    async (pictures) => {
      const [resting, turned] = await Promise.all(
        pictures.map(({ levels, width }) => {
          const rgba = Uint8ClampedArray.from(levels.flatMap((level) => [level, level, level, 255]));
          return createImageBitmap(new ImageData(rgba, width));
        }),
      );
      const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
      const context = canvas.getContext("2d");
      setInterval(() => {
        const isAsked = document.querySelector("#prompt").textContent.includes("your left");
        context.fillRect(0, 0, 320, 240);
        context.drawImage(isAsked ? turned : resting, 68, 8, 184, 224);
      }, 50);
      navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
    },
    pictures.map(({ data, width }) => ({ levels: [...data], width })),
  );
  await press("Unlock");
  await see("#lock-state", /^(Unlocked|Still locked)$/);
  assert.equal(await page.locator("#lock-detail").textContent(), "Welcome, Ada.");
  assert.equal(await page.locator("#stage.mirrored").count(), 1);
});

test("trials with a photo count against nobody, and a wait outlasts a change of method", async (t) => {
  const demo = await openDemo(t, { film: [GROUP_PHOTO] });
  const { page, press, see } = demo;
  await demo.enrolGroup(["Ada"]);
  const failures = () => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("unlock")));
  await demo.go("Unlock");
  await press("Try it with the photo");
  await see("#lock", "Still locked");
  await page.locator('#stage[data-shows="photo"]').waitFor();
  assert.deepEqual(await failures(), []);

  // An attempt is counted when it starts. Its count is raised, to spare the test five of them.
  await press("Unlock");
  await see("#prompt-text", /./);
  const [key] = await failures();
  await press("Cancel");
  await see("#lock-state", /^Locked$/);
  await page.reload();
  await page.evaluate((key) => localStorage.setItem(key, `7 ${Date.now()}`), key);
  const seconds = async () => Number(/in (\d+) s/.exec(await page.textContent("#lock-wait"))[1]);
  await press("Unlock");
  await see("#lock-wait", "Try again in");
  const first = await seconds();
  await demo.go("Recognise");
  await demo.useMethod("lbph");
  await demo.go("Unlock");
  await page.locator("#lock-wait", { hasNotText: `in ${first} s` }).waitFor();
  await press("Unlock");
  await see("#lock-state", "Still locked");
  assert.ok((await seconds()) < first);
  assert.deepEqual(demo.faults, []);
});

async function failsAndPhotosWork({ page, press, see, choose, enrol }, message) {
  await press("Start camera");
  await see("#problem", message);
  await choose("Choose photos", GROUP_PHOTO);
  await see("#faces li", "Stranger");
  await enrol("Ada");
  await see(".box.known", "Ada");
  assert.equal(await page.locator("#camera").textContent(), "Start camera");
}

test("without a camera, the page says why and photos still work", async (t) => {
  await t.test("refused", async (t) => {
    const demo = await openDemo(t, { args: ["--use-fake-device-for-media-stream", "--deny-permission-prompts"] });
    await failsAndPhotosWork(demo, "was refused");
  });

  const demo = await openDemo(t, {
    args: ["--use-fake-device-for-media-stream=device-count=0"],
    context: { permissions: ["camera"] },
  });
  const eraseEverything = async () => {
    await demo.press("Erase everything");
    await demo.press("Erase");
    await demo.see("#news", "erased");
  };

  await t.test("missing", () => failsAndPhotosWork(demo, "No such camera"));

  await t.test("busy", async () => {
    await eraseEverything();
    // Chromium's fake camera cannot be held by another program.
    await demo.page.evaluate(() => {
      navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("In use", "NotReadableError"));
    });
    await failsAndPhotosWork(demo, "Close other apps");
  });

  await t.test("an insecure page, which cannot store people either", async () => {
    // Loopback counts as secure, so the browser is handed the files under another name.
    await demo.context.route("http://insecure.test/**", (route) => {
      const path = new URL(route.request().url()).pathname.replace(/\/$/, "/index.html");
      const contentType = { html: "text/html", js: "text/javascript", css: "text/css" }[path.split(".").at(-1)];
      return route.fulfill({ contentType, body: readFileSync(join(demo.site, path)) });
    });
    await demo.page.goto("http://insecure.test/");
    await failsAndPhotosWork(demo, "needs a secure page");
    await demo.see("#keeping", "only until you leave");
    await demo.useMethod("lbph");
    await demo.see("#people li", "Ada1 sample");
    await demo.page.close();
  });
});
