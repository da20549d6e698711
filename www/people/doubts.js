// Tries an enrolment on a copy of the people, and asks the visitor about whatever is doubtful before it is saved.

import { ask } from "../ui/dialog.js";
import { counted } from "../ui/dom.js";
import { aboutFile, flawsOf, hasCode } from "../ui/messages.js";
import { tell } from "../ui/notices.js";
import { enrol } from "./edits.js";
import { USUAL } from "./methods.js";
import { mainRecognizer } from "./roster.js";
import { settleMethod } from "./settings.js";
import { withCopy } from "./stores.js";

/** @import { DescribedFace, Enrolled, OwnfaceError, SubjectOptions } from "ownface" */
/** @typedef {{ images: (File | DescribedFace)[], face?: SubjectOptions["face"] }} Source */

/** @param {Source["images"]} images */
const namesOf = (images) => images.flatMap((image) => (image instanceof File ? image.name : [])).join(", ");

/**
 * @param {Enrolled} report
 * @param {Source["images"]} images
 * @param {number[]} outsiders The places of those that plainly show somebody else.
 */
function doubtsAbout({ name, samples }, images, outsiders) {
  const odd = images.filter((_, place) => outsiders.includes(place) || samples[place]?.unlikeTheRest);
  const namesake = samples.find(({ enrolledAs }) => enrolledAs !== null)?.enrolledAs;
  const isPoor = samples.every(({ quality }) => quality.flaws.length > 0);
  const flaws = [...new Set(samples.flatMap(({ quality }) => flawsOf(quality)))];
  return [
    namesake && `This face also matches ${namesake}, so the two would be hard to tell apart.`,
    odd.length > 0 &&
      `This may put more than one person under the name ${name}. Check ${namesOf(odd) || "who this is"}.`,
    isPoor && `The face is ${flaws.join(" and ")}, so it may be recognised poorly.`,
  ].flatMap((doubt) => doubt || []);
}

/**
 * @param {string} name
 * @param {Source} source
 */
const rehearse = (name, { images, face }) =>
  withCopy(USUAL, async (copy) => {
    /** @type {number[]} */
    let outsiders = [];
    const report = await copy.enroll(name, images, { face }).catch((/** @type {OwnfaceError} */ error) => {
      outsiders = error.images ?? [0];
      if (hasCode(error, "mixed-people")) return copy.enroll(name, images, { face, force: true });
      const image = images[outsiders[0] ?? 0];
      throw aboutFile(image instanceof File ? image : undefined, error);
    });
    return { report, doubts: report.added ? doubtsAbout(report, images, outsiders) : [] };
  });

/**
 * Resolves with whether they were enrolled.
 * @param {string} name
 * @param {Source} source
 */
export async function enrolWithCare(name, source) {
  const main = await mainRecognizer();
  const { report, doubts } = await rehearse(name, source);
  const question = { title: `Enrol ${name} anyway?`, text: doubts.join(" "), action: "Enrol anyway" };
  if (doubts.length > 0 && !(await ask(question))) return false;
  await settleMethod();

  const describing = source.images.map((image, place) =>
    image instanceof File ? main.describe(image, { face: report.samples[place]?.box }) : image,
  );
  const { added, total } = await enrol(name, (await Promise.all(describing)).flat(), { force: doubts.length > 0 });
  tell(added ? `Enrolled ${name}, who now has ${counted(total, "sample")}.` : `${name} has this sample already.`);
  return true;
}
