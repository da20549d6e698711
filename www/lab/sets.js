// Turns a folder's files into labelled crops.
import { createRecognizer } from "ownface";
import { decode } from "ownface/classic";
import { labelFiles } from "ownface/report";
import { counted } from "../ui/dom.js";
import { hasCode, messageOf } from "../ui/messages.js";
import { fetchFile } from "../ui/offers.js";

/** @import { ImageInput } from "ownface" */
/** @import { PlacedFile } from "../ui/drop.js" */
/** @import { Job } from "./progress.js" */
/** @typedef {{ label: string, image: ImageInput, original: ImageInput }} Face `image` is a crop of `original`, or the same. */
/** @typedef {{ about: string, faces: Face[], notes: string[] }} FaceSet */

/** The crops of the usual research sets are no longer than this, and photos seldom so short. */
const LONGEST_CROP = 200;
/** Pixels spare decoding again, but each training copies them on this thread. A larger set stays as files. */
const MOST_PIXEL_BYTES = 16e6;
const FETCHES_AT_ONCE = 20;

/**
 * @param {string[]} urls
 * @param {Job} job
 */
export async function fetchSet(urls, { signal, report }) {
  /** @type {PlacedFile[]} */
  const files = [];
  while (files.length < urls.length) {
    report("Fetching", files.length, urls.length);
    const batch = urls.slice(files.length, files.length + FETCHES_AT_ONCE);
    files.push(...(await Promise.all(batch.map(async (path) => ({ path, file: await fetchFile(path, signal) })))));
  }
  return files;
}

/** @param {File[]} files */
async function areCrops(files) {
  for (const file of files.slice(0, 5)) {
    const size = await decode(file, { maxSide: LONGEST_CROP }).catch(() => undefined);
    if (size) return size.scale === 1;
  }
  return true;
}

/**
 * Every file that is left out is named in the notes.
 * @param {PlacedFile[]} files
 * @param {string} framing "crops", "photos", or "auto" to tell by their size.
 * @param {Job} job
 * @returns {Promise<FaceSet>}
 */
export async function readSet(files, framing, { signal, report }) {
  const byPath = new Map(files.map(({ path, file }) => [path, file]));
  const { samples, skipped, unlabelled } = labelFiles(byPath.keys());
  const labelled = samples.map(({ path, label }) => ({ path, label, file: /** @type {File} */ (byPath.get(path)) }));
  const notes = [
    ...unlabelled.map((path) => `${path}: It is in nobody's folder.`),
    ...skipped.map((path) => `${path}: Not an image.`),
  ];
  const isCropped = framing === "auto" ? await areCrops(labelled.map(({ file }) => file)) : framing === "crops";
  const aligner = isCropped ? undefined : await createRecognizer({ method: "lbph", signal });

  /** @type {(file: File) => Promise<ImageInput | undefined>} */
  const cropOf = async (file) => {
    if (!aligner) {
      const pixels = await decode(file, { maxSide: 256 });
      return pixels.scale === 1 && pixels.data.length * labelled.length <= MOST_PIXEL_BYTES ? pixels : file;
    }
    const [face] = await aligner.align(file, { face: "central" });
    return face?.image;
  };

  /** @type {Face[]} */
  const faces = [];
  try {
    for (const [index, { path, label, file }] of labelled.entries()) {
      signal.throwIfAborted();
      report(aligner ? "Finding faces" : "Reading", index, labelled.length);
      try {
        const image = await cropOf(file);
        if (image) faces.push({ label, image, original: aligner ? file : image });
        else notes.unshift(`${path}: No face was found.`);
      } catch (error) {
        if (!hasCode(error, "bad-image") && !hasCode(error, "too-large")) throw error;
        notes.unshift(`${path}: ${messageOf(error)}`);
      }
    }
  } finally {
    await aligner?.dispose();
  }
  if (faces.length === 0) throw new Error(`None of the ${counted(files.length, "file")} can be used. ${notes[0]}`);
  return { about: isCropped ? "Taken as cropped faces" : "Found and aligned in whole photos", faces, notes };
}
