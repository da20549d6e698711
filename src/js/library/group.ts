// Hands the faces of many photos to an engine that sorts them by person.
import type { Channel } from "../channel/channel.js";
import { OwnfaceError } from "../error.js";
import type { Wasm } from "../generated/faces.js";
import type { OnProgress } from "../progress.js";
import { expect } from "../run-options.js";

/** What grouping needs of the engine. */
export interface GroupEngine {
  addToGroup(photos: string[][], firstIndex: number): void;
  group(options: Wasm.GroupOptions): Uint32Array;
  close(): void;
}

/** The photos in one message. */
const PART = 2000;

/** The template of each face of each photo. A photo that is missing, as after an error, has none. */
export function templatesOf(photos: readonly (readonly { template: string }[] | null | undefined)[]): string[][] {
  expect(Array.isArray(photos), "The photos", photos, "an array with each photo's described faces");
  return Array.from(photos, (faces, photo) => {
    expect(faces == null || Array.isArray(faces), `Photo ${photo}`, faces, "an array of described faces");
    return Array.from(faces ?? [], (face: { template: string }, index) => {
      if (typeof face?.template === "string") return face.template;
      const message = `Face ${index} of photo ${photo} has no \`template\`. Pass what \`describe\` or \`describeAll\` gave.`;
      throw new OwnfaceError("bad-template", message);
    });
  });
}

/** `channel` must take no other call to group meanwhile. Its calls are all placed before this returns. */
export async function group(
  channel: Pick<Channel<GroupEngine>, "call">,
  photos: string[][],
  options: Wasm.GroupOptions,
  onProgress: OnProgress | undefined,
): Promise<Wasm.FacePlace[][]> {
  const parts = Array.from({ length: Math.ceil(photos.length / PART) }, (_, part) =>
    channel.call("addToGroup", [photos.slice(part * PART, (part + 1) * PART), part * PART]),
  );
  const [flat] = await Promise.all([channel.call("group", [options], onProgress), Promise.all(parts)]);
  const groups = [];
  for (let at = 0; at < flat.length; ) {
    const next = () => flat[at++] as number;
    groups.push(Array.from({ length: next() }, () => ({ photo: next(), face: next() })));
  }
  return groups;
}
