// The photos that were added, their faces, and the groups that those form. All of it is in memory only.
import { mainRecognizer } from "../people/roster.js";
import { aboutFile, hasCode, messageOf } from "../ui/messages.js";
import { jpegOf } from "../ui/pictures.js";

/** @import { DescribedFace, FacePlace } from "ownface" */
/** @import { PlacedFile } from "../ui/drop.js" */
/** @typedef {Pick<DescribedFace, "template" | "box" | "quality"> & { portrait: Blob }} Face */
/** @typedef {PlacedFile & { faces: Face[] }} Photo */
/** @typedef {{ name: string, places: FacePlace[], isCorrected?: boolean }} Group */

/** Fires `change` when the groups have. */
export const events = new EventTarget();

/** @type {{ photos: Photo[], groups: Group[], notes: string[] }} Groups go by size. A note names a file that is left out. */
export const library = { photos: [], groups: [], notes: [] };

/** @param {Partial<typeof library>} changed */
function update(changed) {
  Object.assign(library, changed);
  library.groups.sort((a, b) => b.places.length - a.places.length);
  events.dispatchEvent(new Event("change"));
}

export const clear = () => update({ photos: [], groups: [], notes: [] });

/** @param {FacePlace} place */
export function faceAt({ photo, face }) {
  const { path, file, faces } = /** @type {Photo} */ (library.photos[photo]);
  return { path, file, .../** @type {Face} */ (faces[face]) };
}

/** @param {FacePlace} place */
const keyOf = ({ photo, face }) => `${photo} ${face}`;

/** Videos and documents are told by their names, so that they are never read. */
const mayBePhoto = (/** @type {File} */ { type, name }) =>
  type.startsWith("image/") || /\.(p[gp]m|hei[cf])$/i.test(name);

/**
 * @param {PlacedFile[]} files
 * @param {import("../ui/progress.js").Job} job
 */
async function describe(files, { signal, report }) {
  /** @type {Photo[]} */
  const photos = [];
  const notes = [];
  const outcomes = (await mainRecognizer()).describeAll(
    files.map(({ file }) => file),
    { signal, onProgress: ({ done, total }) => report(`Finding faces: ${done} of ${total} photos`, done, total) },
  );
  for await (const { index, faces = [], error } of outcomes) {
    const placed = /** @type {PlacedFile} */ (files[index]);
    if (hasCode(error, "bad-model")) throw error;
    if (error) notes.push(`${placed.path}: ${messageOf(error)}`);
    // As a JPEG, a face takes a tenth of the memory.
    const shrinking = faces.map(async ({ template, box, quality, picture }) => {
      return { template, box, quality, portrait: await jpegOf(/** @type {import("ownface").RawImage} */ (picture)) };
    });
    if (!error) photos[index] = { ...placed, faces: await Promise.all(shrinking) };
  }
  return { photos: photos.filter(Boolean), notes };
}

/**
 * The earlier groups only grow, and keep their names. A lone face that the visitor has not touched starts afresh.
 * @param {{ faces: Pick<Face, "template">[] }[]} photos
 * @param {AbortSignal} [signal]
 * @returns {Promise<Group[]>}
 */
async function regroup(photos, signal) {
  const earlier = library.groups;
  const kept = earlier.filter(({ name, places, isCorrected }) => name || isCorrected || places.length > 1);
  const found = await (await mainRecognizer()).group(
    photos.map(({ faces }) => faces),
    { groups: kept.map(({ places }) => places), signal },
  );
  // The visitor has merged or split some meanwhile.
  if (library.groups !== earlier) return regroup(photos, signal);
  const before = new Map(kept.flatMap((group) => group.places.map((place) => [keyOf(place), group])));
  return found.map((places) => ({
    name: "",
    ...places.map((place) => before.get(keyOf(place))).find(Boolean),
    places,
  }));
}

/**
 * @param {PlacedFile[]} files
 * @param {import("../ui/progress.js").Job} job
 */
export async function add(files, job) {
  const known = new Map(library.photos.map(({ path, file }) => [path, file]));
  // Reading a size waits for the disk, so only those of namesakes are read.
  const isKnown = (/** @type {PlacedFile} */ { path, file }) => known.has(path) && known.get(path)?.size === file.size;
  const fresh = files.filter((placed) => !placed.file.name.startsWith(".") && !isKnown(placed));
  const others = fresh.filter(({ file }) => !mayBePhoto(file)).map(({ path }) => `${path}: It is not a photo.`);
  const described = await describe(
    fresh.filter(({ file }) => mayBePhoto(file)),
    job,
  );
  job.report("Grouping the faces");
  const photos = [...library.photos, ...described.photos];
  const groups = await regroup(photos, job.signal);
  job.signal.throwIfAborted();
  update({ photos, groups, notes: [...new Set([...library.notes, ...described.notes, ...others])] });
}

/**
 * The group that the largest face of this photo would join, if any.
 * @param {File} file
 */
export async function groupLike(file) {
  const describing = (await mainRecognizer()).describe(file, { face: "largest" });
  const faces = await describing.catch((error) => Promise.reject(aboutFile(file, error)));
  if (faces.length === 0) throw new Error(`No face was found in ${file.name}. Choose another photo.`);
  const example = library.photos.length;
  const groups = await regroup([...library.photos, { faces }]);
  const joined = groups.find(({ places }) => places.some(({ photo }) => photo === example));
  const keys = new Set(joined?.places.map(keyOf));
  return library.groups.find(({ places }) => places.some((place) => keys.has(keyOf(place))));
}

/** @param {Group[]} groups The first name among them stays. */
export function merge(groups) {
  const [name, places] = [groups.find(({ name }) => name)?.name ?? "", groups.flatMap(({ places }) => places)];
  update({
    groups: [...library.groups.filter((group) => !groups.includes(group)), { name, places, isCorrected: true }],
  });
}

/**
 * Makes some of a group's faces a group of their own.
 * @param {Group} group
 * @param {FacePlace[]} places
 */
export function split(group, places) {
  Object.assign(group, { places: group.places.filter((place) => !places.includes(place)), isCorrected: true });
  update({ groups: [...library.groups, { name: "", places, isCorrected: true }] });
}
