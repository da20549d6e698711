import { createRecognizer, OwnfaceError } from "ownface";
import { evaluate, train } from "ownface/classic";
import { fromOpenCV } from "ownface/opencv";
import { reportHtml } from "ownface/report";

const image = { data: new Uint8Array(4), width: 2, height: 2 };
const samples = [{ label: "Ada", image }];

export const faces = await createRecognizer({ method: "lbph", classifier: "svm", signal: AbortSignal.timeout(1) });
export const match: boolean = (await faces.verify("Ada", new Blob([]))).match;
export const found: { name: string | null; box: { x: number } }[] = await faces.identify(image);
export const ranked: { label: string; distance: number }[] = await (await train("lbph", samples)).nearest(image);
export const threshold: number | null = (await fromOpenCV(new Uint8Array())).threshold;
export const html: string = reportHtml(await evaluate(samples, { folds: 2 }));
export const isEmpty = (error: unknown) => error instanceof OwnfaceError && error.code === "no-face";

// Each of these would compile if a type had decayed to `any`.
// @ts-expect-error
await faces.detect(7);
// @ts-expect-error
await createRecognizer({ method: "telepathy" });
// @ts-expect-error
await faces.save({ key: 7 });
// @ts-expect-error
(await faces.verify("Ada", image)).confidence;
// @ts-expect-error
await train("lbph", samples, { preset: 7 });
