// The strip of faces that were kept out of training, and all that is shown about the one that is picked.
import { byId, el, latestOnly } from "../ui/dom.js";
import { thumbnail } from "../ui/pictures.js";
import { showLbp } from "./lbp.js";
import { byPerson } from "./models.js";
import { showNearest } from "./nearest.js";
import { showRedrawn } from "./redraw.js";
import { MOST_PEOPLE, markPerson } from "./scatter.js";

const nextProbe = latestOnly();

/**
 * @param {import("./models.js").Models} models
 * @param {import("./sets.js").Face} probe
 */
async function pick(models, probe) {
  const signal = nextProbe();
  markPerson(probe.label);
  await Promise.all([showNearest, showRedrawn, showLbp].map((show) => show(models, probe, signal)));
}

/**
 * @param {import("./models.js").Models} models
 * @param {AbortSignal} signal
 */
export async function showProbes(models, signal) {
  const people = byPerson(models.unseen).slice(0, MOST_PEOPLE);
  const probes = people.flatMap((own) => own.slice(0, Math.floor(MOST_PEOPLE / people.length)));
  const choices = [];
  for (const [index, probe] of probes.entries()) {
    const radio = el("input", {
      type: "radio",
      name: "probe",
      checked: index === 0,
      onchange: () => pick(models, probe),
    });
    choices.push(el("label", { title: probe.label }, radio, await thumbnail(probe.image), el("bdi", {}, probe.label)));
    signal.throwIfAborted();
  }
  byId("probes").replaceChildren(...choices);
  signal.addEventListener("abort", nextProbe);
  if (probes[0]) await pick(models, probes[0]);
}
