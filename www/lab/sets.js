// Turns a folder's files into labelled crops.
import { createRecognizer } from "ownface";
import { decode, tidy } from "ownface/classic";
import { arePhotos, labelFiles, notesOn } from "ownface/report";
import { hasCode, messageOf } from "../ui/messages.js";
import { fetchFile } from "../ui/offers.js";

/** @import { ImageInput } from "ownface" */
/** @import { PlacedFile } from "../ui/drop.js" */
/** @import { Job } from "../ui/progress.js" */
/** @typedef {{ path: string, label: string, image: ImageInput, original: ImageInput }} Face `image` is a crop of `original`, or the same. */
/** @typedef {{ about: string, faces: Face[], leftOut: string[] }} ReadFaces `leftOut` has a sentence for each file. */
/** @typedef {ReadFaces & { fitted: string[], size: { width: number, height: number } }} FaceSet No two are the same, and all have about the shape of `size`. */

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

/**
 * A huge image is kept shrunk, since a model takes no crop of over 16 megapixels.
 * @param {File} file
 * @param {number} count The number of files in its set.
 */
async function readCrop(file, count) {
  const pixels = await decode(file, { maxSide: 256 });
  const isHuge = pixels.scale > 4;
  return isHuge || (pixels.scale === 1 && pixels.data.length * count <= MOST_PIXEL_BYTES) ? pixels : file;
}

/**
 * @param {PlacedFile[]} files
 * @param {string} framing "crops", "photos", or "auto" to judge the set as the command line does.
 * @param {Job} job
 * @returns {Promise<ReadFaces>}
 */
export async function readSet(files, framing, { signal, report }) {
  const byPath = new Map(files.map(({ path, file }) => [path, file]));
  const { samples, skipped, unlabelled } = labelFiles(byPath.keys());
  const labelled = samples.map(({ path, label }) => ({ path, label, file: /** @type {File} */ (byPath.get(path)) }));
  const openAligner = () => createRecognizer({ method: "lbph", signal });
  const tools = { decode, createRecognizer: openAligner };
  const images = labelled.map(({ file }) => file);
  const isWhole = framing === "auto" ? await arePhotos(images, tools) : framing === "photos";
  const aligner = isWhole ? await openAligner() : undefined;

  /** @type {Face[]} */
  const faces = [];
  /** @type {string[]} */
  const leftOut = [];
  /** @type {(path: string, reason: string) => void} */
  const leaveOut = (path, reason) => leftOut.push(`Left out ${path}: ${reason}`);
  try {
    for (const [index, { path, label, file }] of labelled.entries()) {
      signal.throwIfAborted();
      report(aligner ? "Finding faces" : "Reading", index, labelled.length);
      try {
        const image = aligner
          ? (await aligner.align(file, { face: "central" }))[0]?.image
          : await readCrop(file, labelled.length);
        if (image) faces.push({ path, label, image, original: aligner ? file : image });
        else leaveOut(path, "No face was found.");
      } catch (error) {
        if (!hasCode(error, "bad-image") && !hasCode(error, "too-large")) throw error;
        leaveOut(path, messageOf(error));
      }
    }
  } finally {
    await aligner?.dispose();
  }
  for (const path of unlabelled) leaveOut(path, "It is in nobody's folder.");
  for (const path of skipped) leaveOut(path, "Not an image.");
  return { about: aligner ? "Found and aligned in whole photos" : "Taken as cropped faces", faces, leftOut };
}

/**
 * Leaves out copies and misfits before anything is trained, so that no face that is held out has been seen.
 * @param {ReadFaces} read
 * @param {Job} job
 * @returns {Promise<FaceSet>}
 */
export async function tidySet({ about, faces, leftOut }, { signal, report }) {
  const tidied = await tidy(faces, { signal, onProgress: ({ done, total }) => report("Checking", done, total) });
  const { unreadable, duplicates, fitted } = notesOn(tidied, faces);
  const size = tidied.size ?? { width: 0, height: 0 };
  return { about, faces: tidied.samples, size, fitted, leftOut: [...duplicates, ...unreadable, ...leftOut] };
}
