// Runs in the page: ownface and face-api on 640x480 pictures, each on one thread.

const loadOwnface = async () => (await import("/ownface/browser/index.js")).createRecognizer();

async function loadFaceApi() {
  const faceapi = await import("/face-api/dist/face-api.esm.js");
  faceapi.tf.setWasmPaths("/tfjs/dist/");
  await faceapi.tf.setBackend("wasm");
  const nets = ["tinyFaceDetector", "faceLandmark68Net", "faceRecognitionNet"];
  await Promise.all(nets.map((net) => faceapi.nets[net].loadFromUri("/face-api/model")));
  const detect = (pixels, inputSize, finish) => {
    const tensor = faceapi.tf.browser.fromPixels(pixels);
    const task = faceapi.detectAllFaces(tensor, new faceapi.TinyFaceDetectorOptions({ inputSize }));
    return finish(task.withFaceLandmarks(), tensor).finally(() => tensor.dispose());
  };
  // Matching takes the same time whatever the descriptors hold.
  const person = (_, index) => new faceapi.LabeledFaceDescriptors(`${index}`, [new Float32Array(128).fill(index)]);
  const matcher = new faceapi.FaceMatcher(Array.from({ length: 100 }, person));
  return {
    align: (pixels, inputSize) =>
      detect(pixels, inputSize, async (task, tensor) => {
        const crops = await faceapi.extractFaceTensors(
          tensor,
          (await task).map(({ alignedRect }) => alignedRect),
        );
        faceapi.tf.dispose(crops);
        return crops;
      }),
    describe: (pixels, inputSize = 160) => detect(pixels, inputSize, async (task) => await task.withFaceDescriptors()),
    identify: (pixels) =>
      detect(pixels, 160, async (task) =>
        (await task.withFaceDescriptors()).map(({ descriptor }) => matcher.findBestMatch(descriptor)),
      ),
  };
}

const blobAt = async (url) => (await fetch(url)).blob();
const context = new OffscreenCanvas(640, 480).getContext("2d", { willReadFrequently: true });

function pixelsOf(photo, shift) {
  const width = (photo.width * 480) / photo.height;
  context.drawImage(photo, (640 - width) / 2 + shift, 0, width, 480);
  return context.getImageData(0, 0, 640, 480);
}

/** A frame as a camera gives it: I420, by the weights of BT.601. */
function cameraFrame({ data, width, height }, timestamp) {
  const [area, planes] = [width * height, new Uint8ClampedArray(1.5 * width * height)];
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const [r, g, b] = [data[4 * i], data[4 * i + 1], data[4 * i + 2]];
      const chroma = area + (y >> 1) * (width / 2) + (x >> 1);
      planes[i] = 16 + 0.257 * r + 0.504 * g + 0.098 * b;
      planes[chroma] = 128 - 0.148 * r - 0.291 * g + 0.439 * b;
      planes[chroma + area / 4] = 128 + 0.439 * r - 0.368 * g - 0.071 * b;
    }
  }
  const colorSpace = { matrix: "smpte170m", primaries: "bt709", transfer: "iec61966-2-1", fullRange: false };
  return new VideoFrame(planes, { format: "I420", codedWidth: width, codedHeight: height, timestamp, colorSpace });
}

/** The milliseconds of each call that found a face. Contenders take turns, so a busy moment slows all alike. */
export async function timeFrames({ photos, gallery }) {
  const [faces, peer] = [await loadOwnface(), await loadFaceApi()];
  for (const [index, url] of gallery.entries()) {
    const blob = await blobAt(url);
    await faces.enroll(`${index}`, blob, { face: (await faces.detect(blob))[0] });
  }
  const stills = {
    alignNear: (pixels) => faces.align(pixels, { minFace: 0.2 }),
    peerAlign160: (pixels) => peer.align(pixels, 160),
    alignDefaults: (pixels) => faces.align(pixels),
    peerAlign416: (pixels) => peer.align(pixels, 416),
    identifyNear: (pixels) => faces.identify(pixels, { minFace: 0.2 }),
    peerIdentify: (pixels) => peer.identify(pixels),
  };
  const times = Object.fromEntries([...Object.keys(stills), "identifyVideo"].map((name) => [name, []]));
  const clock = async (name, round, inputs, run) => {
    const [start, found] = [performance.now(), []];
    for (const input of inputs) found.push(await run(input));
    const isCounted = round >= 2 && found.every(({ length }) => length > 0);
    if (isCounted) times[name].push((performance.now() - start) / inputs.length);
  };
  for (const [round, url] of photos.entries()) {
    const photo = await createImageBitmap(await blobAt(url));
    for (const [name, run] of Object.entries(stills)) {
      for (const shift of [0, 4]) await clock(name, round, [pixelsOf(photo, shift)], run);
    }
    // Twelve frames take in one whole sweep for newcomers, so their mean includes it.
    const frames = Array.from({ length: 13 }, (_, frame) =>
      cameraFrame(pixelsOf(photo, frame), round * 1e7 + frame * 33_333),
    );
    await faces.identify(frames[0]);
    await clock("identifyVideo", round, frames.slice(1), (frame) => faces.identify(frame));
    for (const frame of frames) frame.close();
  }
  return times;
}

/** The milliseconds from the first import to the answer for one camera frame. */
export async function timeFirstAnswer({ library, photo }) {
  const pixels = pixelsOf(await createImageBitmap(await blobAt(photo)), 0);
  const [frame, start] = [cameraFrame(pixels, 0), performance.now()];
  const found = await (library === "ownface"
    ? (await loadOwnface()).identify(frame)
    : (await loadFaceApi()).identify(pixels));
  if (found.length !== 1) throw new Error(`${library} found ${found.length} faces`);
  return performance.now() - start;
}

/** For each picture, the descriptor of the largest face over its middle, else of the largest, else null. */
export async function describeWithFaceApi(urls) {
  const [peer, descriptors] = [await loadFaceApi(), []];
  for (const url of urls) {
    const photo = await createImageBitmap(await blobAt(url));
    const covers = ({ detection: { box } }) => box.left < photo.width / 2 && box.right > photo.width / 2;
    const found = (await peer.describe(photo)).sort((a, b) => b.detection.box.area - a.detection.box.area);
    descriptors.push(found.length ? [...(found.find(covers) ?? found[0]).descriptor] : null);
    photo.close();
  }
  return descriptors;
}

/** The seconds that face-api takes from files to descriptors, with its tiny detector at the default size. */
export async function timePhotosWithFaceApi(urls) {
  const [peer, blobs] = [await loadFaceApi(), await Promise.all(urls.map(blobAt))];
  const start = performance.now();
  for (const blob of blobs) {
    const photo = await createImageBitmap(blob);
    await peer.describe(photo, 416);
    photo.close();
  }
  return (performance.now() - start) / 1000;
}

/** The same for `describeAll`, with the start of its workers. */
export async function timePhotos(urls) {
  const [faces, blobs] = [await loadOwnface(), await Promise.all(urls.map(blobAt))];
  const start = performance.now();
  for await (const { error } of faces.describeAll(blobs)) if (error) throw error;
  return (performance.now() - start) / 1000;
}
