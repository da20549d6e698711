// Times the public calls on small and large inputs. Runs in Node and in the page alike.
import { time } from "./measure.mjs";

const once = (work) => time(work, { runs: 1, warmUp: 0 });
const thrice = (work) => time(work, { runs: 3, warmUp: 1 });
/** LFW's labelled face is the one in the middle. */
const CENTRE = { face: { x: 46, y: 40, width: 100, height: 120 } };

/** `read` gives a file's bytes; `files` names them. Returns `[what, milliseconds]` pairs. */
export async function timeCalls({ createRecognizer, train, load, evaluate }, read, files) {
  const times = [];
  const note = async (what, measuring) => times.push([what, await measuring]);
  const readAll = (samples) =>
    Promise.all(samples.map(async ({ label, image }) => ({ label, image: await read(image) })));
  const [portrait, other, phone, group] = await Promise.all(
    [files.portrait, files.other, files.phone, files.group].map(read),
  );
  const people = await readAll(files.people);

  let faces;
  await note(
    "`createRecognizer`, the first",
    once(async () => (faces = await createRecognizer())),
  );
  await note(
    "`enroll`, the first call",
    once(() => faces.enroll("someone", portrait)),
  );
  await note(
    "`verify`, a 0.5-megapixel JPEG",
    time(() => faces.verify("someone", other)),
  );
  await note(
    "`compare`, two of them",
    time(() => faces.compare(portrait, other)),
  );
  for (const call of ["detect", "align", "describe", "identify"]) {
    await note(
      `\`${call}\`, the same`,
      time(() => faces[call](other)),
    );
  }
  await note(
    "`verify`, a 12-megapixel JPEG",
    thrice(() => faces.verify("someone", phone)),
  );
  await note(
    "`identify`, the same",
    thrice(() => faces.identify(phone)),
  );
  await note(
    `\`identify\`, a group photo of ${(await faces.detect(group)).length}`,
    thrice(() => faces.identify(group)),
  );

  const enrolAll = async (into) => {
    for (const { label, image } of people) await into.enroll(label, image, CENTRE).catch(() => {});
  };
  await note(
    `\`enroll\`, ${people.length} people`,
    once(() => enrolAll(faces)),
  );
  const [plain, sealed] = [await faces.save({ plain: true }), await faces.save({ passphrase: "bench" })];
  await note(
    "`save` them, plain",
    time(() => faces.save({ plain: true })),
  );
  await note(
    "`save` them, with a passphrase",
    thrice(() => faces.save({ passphrase: "bench" })),
  );
  await note(
    "`createRecognizer` from that",
    thrice(async () => (await createRecognizer({ gallery: sealed, passphrase: "bench" })).dispose()),
  );
  await note(
    "`forget` one",
    once(() => faces.forget("someone")),
  );

  const withCrops = await createRecognizer({ method: "eigenfaces" });
  await enrolAll(withCrops);
  const crops = await withCrops.save({ plain: true });
  const refits = [
    ["method", "eigenfaces", crops],
    ["method", "fisherfaces", crops],
    ["classifier", "svm", plain],
    ["classifier", "forest", plain],
  ];
  for (const [option, value, gallery] of refits) {
    const fitted = await createRecognizer({ [option]: value, gallery });
    await note(
      `\`identify\` that refits ${value} on them`,
      once(() => fitted.identify(people[0].image)),
    );
    await note(
      "The next `identify`",
      time(() => fitted.identify(people[1].image)),
    );
    await fitted.dispose();
  }

  const orl = await readAll(files.orl);
  await note(
    "`train` LBPH on 400 PGM files, the first call",
    once(() => train("lbph", orl)),
  );
  for (const classifier of ["nearest", "svm", "forest"]) {
    const model = await train("eigenfaces", orl, { classifier });
    await note(
      `\`train\` Eigenfaces on them, ${classifier}`,
      thrice(async () => (await train("eigenfaces", orl, { classifier })).dispose()),
    );
    await note(
      "`nearest` with it",
      time(() => model.nearest(orl[0].image), { runs: 99, warmUp: 99 }),
    );
    await note(
      "`save` and `load` it",
      thrice(async () => (await load(await model.save())).dispose()),
    );
  }
  await note(
    "`evaluate` three methods on them, five folds",
    once(() => evaluate(orl, { folds: 5 })),
  );
  return times;
}
