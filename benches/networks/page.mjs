// The page's half of the benchmark. Each runtime gives `run` to time, and `answer` to compare.

const bytesOf = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());

const script = (src) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
  );

let executor;

const runtimes = {
  async ownface({ url, side, givesMaps }, image, { precision, relaxed = false }) {
    executor ??= script("/executor/bindings.js").then(() =>
      wasm_bindgen({ module_or_path: "/executor/bindings_bg.wasm" }),
    );
    await executor;
    const network = new wasm_bindgen.Executor(
      await bytesOf(url),
      url.endsWith(".onnx"),
      givesMaps && side,
      precision,
      relaxed,
    );
    network.fill(image);
    return { run: () => network.run(), answer: () => network.answer() };
  },

  async onnxruntime({ peerUrl, side, channelsLast }, image) {
    const ort = await import("/onnxruntime/ort.wasm.bundle.min.mjs");
    ort.env.wasm.numThreads = 1;
    // Without this setting it would dequantise SFace's weights again in every run.
    const options = { logSeverityLevel: 3, extra: { session: { disable_quant_qdq: "1" } } };
    const session = await ort.InferenceSession.create(await bytesOf(peerUrl), options);
    const planes = image.map((_, at) => image[(at % side ** 2) * 3 + Math.floor(at / side ** 2)]);
    const input = channelsLast ? new ort.Tensor(image, [1, side, side, 3]) : new ort.Tensor(planes, [1, 3, side, side]);
    const run = () => session.run({ [session.inputNames[0]]: input });
    return { run, answer: async () => (await run())[session.outputNames[0]].data };
  },

  async litert({ url, side }, image, { build }) {
    // A module serves one build, so each gets a copy of its own.
    const litert = await import(`/litert/dist/index.js?${build}`);
    await (litert.getGlobalLiteRtPromise() ?? litert.loadLiteRt(`/litert/wasm/${build}.js`));
    const model = await litert.loadAndCompile(await bytesOf(url), { accelerator: "wasm" });
    const input = new litert.Tensor(image, [1, side, side, 3]);
    return {
      async run() {
        for (const output of await model.run([input])) output.delete();
      },
      answer: async () => (await model.run([input]))[0].toTypedArray(),
    };
  },
};

const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

/** One face, as RGB levels at the size that a network reads. */
async function faceAt(side) {
  const context = new OffscreenCanvas(side, side).getContext("2d");
  context.drawImage(await createImageBitmap(await (await fetch("/face")).blob()), 36, 42, 120, 120, 0, 0, side, side);
  return context.getImageData(0, 0, side, side).data.filter((_, at) => at % 4 < 3);
}

/** For each entrant: its times, and the cosine between its answer and the first entrant's. */
export async function race(model, entrants) {
  const { side, mean, std, seconds = 5 } = model;
  const image = Float32Array.from(await faceAt(side), (level) => (level - mean) / std);
  const runners = [];
  for (const { runtime, ...options } of entrants) {
    const runner = await runtimes[runtime](model, image, options);
    runners.push({ ...runner, output: await runner.answer(), times: [] });
  }
  // Short turns share out the machine's noise, and the first quarter of them warms up the compiler.
  for (const start = performance.now(); performance.now() - start < 1000 * seconds; ) {
    const counts = performance.now() - start > 250 * seconds;
    for (const { run, times } of runners) {
      for (let turn = 0; turn < 4; turn++) {
        const before = performance.now();
        await run();
        if (counts && turn > 0) times.push(performance.now() - before);
      }
    }
  }
  const [{ output: reference }] = runners;
  return runners.map(({ output, times }) => ({
    times,
    cosine: dot(output, reference) / Math.sqrt(dot(output, output) * dot(reference, reference)),
  }));
}
