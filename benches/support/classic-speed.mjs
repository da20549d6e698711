// Runs in Node and in the page alike.
import { time } from "./measure.mjs";

/** Milliseconds to train on `samples.train`, and to predict one of `samples.test`. */
export async function timeClassic(train, method, samples, options) {
  // None is disposed of meanwhile, so each has to find new memory.
  const models = [];
  const training = await time(async () => models.push(await train(method, samples.train, options)), { warmUp: 3 });
  const [model] = models;
  const predicting = await time(async () => {
    for (const { image } of samples.test) await model.nearest(image);
  });
  await Promise.all(models.map((one) => one.dispose()));
  return { train: training, predict: predicting / samples.test.length };
}
