import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openPage } from "../support/page.mjs";

const { page, context, url, close } = await openPage({
  args: ["--use-fake-device-for-media-stream", "--deny-permission-prompts"],
});
after(close);

const failureOf = (where, options = {}) =>
  where.evaluate(async (options) => {
    const { openCamera } = await import("/ownface/browser/index.js");
    const opening = openCamera(document.createElement("video"), options);
    return opening.then(
      () => "opened",
      ({ code }) => code,
    );
  }, options);

test("a refused camera says so", async () => {
  await context.grantPermissions([]);
  assert.equal(await failureOf(page), "camera-denied");
});

test("an open camera has a frame at once, and stopping or cancelling ends its tracks", async () => {
  await context.grantPermissions(["camera"]);
  const seen = await page.evaluate(async () => {
    const { createRecognizer, openCamera } = await import("/ownface/browser/index.js");
    const [faces, video] = [await createRecognizer(), document.createElement("video")];
    const camera = await openCamera(video);
    const open = [video.videoWidth, video.muted, video.playsInline, await faces.identify(video)];
    camera.stop();

    const later = new AbortController();
    const second = await openCamera(video, { signal: later.signal });
    later.abort();
    const early = new AbortController();
    const third = openCamera(video, { signal: early.signal }).catch(({ code }) => code);
    early.abort();
    const states = [camera, second].map(({ stream }) => stream.getTracks()[0].readyState);
    return { open, states, third: await third, source: video.srcObject };
  });
  assert.deepEqual(seen, { open: [640, true, true, []], states: ["ended", "ended"], third: "cancelled", source: null });
});

test("a missing camera says so", async () => {
  assert.equal(await failureOf(page, { deviceId: "no such camera" }), "camera-missing");
});

test("a busy camera says so", async () => {
  // No switch makes Chromium's fake camera busy, so the browser's error is stood in for.
  await page.evaluate(() => {
    navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("in use", "NotReadableError"));
  });
  assert.equal(await failureOf(page), "camera-busy");
});

test("a page that is not secure says so, and photos still work", async () => {
  const insecure = await context.newPage();
  // The test's own server answers for this name; nothing is looked up.
  await insecure.route("**/*", async (route) => {
    await route.fulfill({
      response: await route.fetch({ url: new URL(new URL(route.request().url()).pathname, url).href }),
    });
  });
  await insecure.goto("http://insecure.test/");
  assert.equal(await failureOf(insecure), "insecure-context");
  const found = await insecure.evaluate(async () => {
    const { createRecognizer } = await import("/ownface/browser/index.js");
    return (await createRecognizer({ worker: false })).detect(new ImageData(64, 64));
  });
  assert.deepEqual(found, []);
});
