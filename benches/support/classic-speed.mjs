// Runs in Node and in the page alike.
import { time } from "./measure.mjs";

/** Milliseconds to train on `samples.train`, and to predict one of `samples.test`. */
export async function timeClassic(train, method, samples, options) {
  const training = await time(async () => (await train(method, samples.train, options)).dispose(), { warmUp: 3 });
  const model = await train(method, samples.train, options);
  const predicting = await time(async () => {
    for (const { image } of samples.test) await model.nearest(image);
  });
  await model.dispose();
  return { train: training, predict: predicting / samples.test.length };
}
