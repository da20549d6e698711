// One click for a visitor with no camera: enrols the sample people, then shows other photos.
import * as roster from "../people/roster.js";
import { byId, counted } from "../ui/dom.js";
import { tell } from "../ui/notices.js";
import { fetchFile, offers } from "../ui/offers.js";
import * as photos from "./photos.js";

const button = byId("samples");

/** @param {string[]} urls */
const fetchAll = (urls) => Promise.all(urls.map((url) => fetchFile(url)));

/**
 * Several photos show one person. A lone photo may show a group, and then each face is somebody.
 * @param {string[]} urls
 */
async function peopleIn(urls) {
  const images = await fetchAll(urls);
  const faces = await roster.recognizer();
  const found = await Promise.all(images.map((image) => faces.detect(image)));
  if (images.length > 1) return [{ images, options: { face: found.map(([largest]) => largest) } }];
  return found.flat().map((face) => ({ images, options: { face } }));
}

/** @param {NonNullable<import("../ui/offers.js").Offers["photos"]>} offer */
async function trySamples({ enrol, show, credit }) {
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  try {
    const [people, shown] = await Promise.all([Promise.all(enrol.map(peopleIn)), fetchAll(show)]);
    const named = people.flat().map((person, index) => ({ name: `Person ${index + 1}`, ...person }));
    photos.use(shown, credit);
    await roster.enrol(...named);
    tell(`Enrolled ${counted(named.length, "sample person", "sample people")}. Pick another photo from the strip.`);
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
