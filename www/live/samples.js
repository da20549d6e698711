// One click for a visitor with no camera: enrols the sample people, then shows other photos.
import { enrol } from "../people/edits.js";
import * as roster from "../people/roster.js";
import { settleMethod } from "../people/settings.js";
import { byId, counted } from "../ui/dom.js";
import { clearProblem, tell } from "../ui/notices.js";
import { fetchFile, offers } from "../ui/offers.js";
import * as photos from "./photos.js";

const button = byId("samples");

/** @param {string[]} urls */
const fetchAll = (urls) => Promise.all(urls.map((url) => fetchFile(url)));

/**
 * Each person's faces. Several photos show one person. A lone photo may show a group, and then each face is somebody.
 * @param {string[]} urls
 */
async function peopleIn(urls) {
  const [images, main] = await Promise.all([fetchAll(urls), roster.mainRecognizer()]);
  const face = images.length > 1 ? "largest" : undefined;
  const faces = (await Promise.all(images.map((image) => main.describe(image, { face })))).flat();
  return images.length > 1 ? [faces] : faces.map((face) => [face]);
}

/** A name that none of the visitor's own people has. */
function freeName() {
  const taken = new Set(roster.people().map(({ name }) => name));
  let number = 1;
  while (taken.has(`Person ${number}`)) number += 1;
  return `Person ${number}`;
}

/** @param {NonNullable<import("../ui/offers.js").Offers["photos"]>} offer */
async function trySamples(offer) {
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  clearProblem();
  try {
    const [found, shown] = await Promise.all([Promise.all(offer.enrol.map(peopleIn)), fetchAll(offer.show)]);
    const [people, main] = [found.flat(), await roster.mainRecognizer()];
    await settleMethod();
    for (const faces of people) {
      // A second press finds them enrolled.
      const [known] = await main.identify(faces.slice(0, 1));
      if (!known?.name) await enrol(freeName(), faces);
    }
    photos.use(shown, offer.credit);
    tell(`Enrolled ${counted(people.length, "sample person", "sample people")}. Pick another photo from the strip.`);
  } finally {
    button.removeAttribute("aria-busy");
  }
}

export async function startSamples() {
  const { photos: offer } = await offers;
  if (!offer) return;
  button.hidden = false;
  button.addEventListener("click", () => trySamples(offer));
}
