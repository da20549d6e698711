// The groups of people and of pictures within which the false match rate must hold.
// A sample is `{ label, image }`, and may have `spoil(pixels, face)`, which gives the picture to use.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { dataSet, lightAngle, shared } from "./data.mjs";
import { COVERINGS } from "./spoil.mjs";

const rowsOf = (path) =>
  readFileSync(shared("data", path), "utf8")
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split(","));

/** FairFace has no identities, so each face is a person. */
export const fairFace = (part) =>
  rowsOf("fairface/labels.csv")
    .filter(([file]) => file.startsWith(part))
    .map(([file, age, , race]) => {
      const isAdult = !["0-2", "3-9", "10-19"].includes(age);
      return { label: file, image: shared("data/fairface", file), age, race, isAdult };
    });

/** FG-NET's photos of these ages. */
export const childrenOf = (youngest, oldest) =>
  dataSet("fgnet")
    .map((sample) => ({ ...sample, age: Number(/\d+/.exec(basename(sample.image))[0]) }))
    .filter(({ age }) => age >= youngest && age <= oldest);

/** Extended Yale B's photos under a lamp that is 50 to 95 degrees off the camera. */
export const sideLit = () =>
  dataSet("yale-b").filter(({ image }) => lightAngle(image) >= 50 && lightAngle(image) <= 95);

/** Of FG-NET, Yale B and London's white group, the people with even numbers take part in the calibration. */
export const isCalibrated = ({ label }) => /[02468]$/.test(label);

const unseen = (samples) => samples.filter((sample) => !isCalibrated(sample));
const spoilt = (way) => dataSet("caltech").map((sample) => ({ ...sample, spoil: COVERINGS[way] }));

/** The London set's people of one self-reported group, less the views in profile. */
export function london(group) {
  const people = rowsOf("london/people.csv").flatMap(([id, , , own]) => (own === group ? id : []));
  return dataSet("london").filter(({ label, image }) => people.includes(label) && !image.endsWith("90.jpg"));
}

const race = (name) => () => fairFace("val").filter((face) => face.race === name);

/** None of these people took part in any fit or calibration. */
export const GROUPS = {
  "LFW, development test": () => dataSet("lfw/test"),
  "FairFace, all": () => fairFace("val"),
  "FairFace, Black": race("Black"),
  "FairFace, East Asian": race("East Asian"),
  "FairFace, Indian": race("Indian"),
  "FairFace, Latino": race("Latino_Hispanic"),
  "FairFace, Middle Eastern": race("Middle Eastern"),
  "FairFace, Southeast Asian": race("Southeast Asian"),
  "FairFace, White": race("White"),
  "FairFace, under 10": () => fairFace("val").filter(({ age }) => age === "0-2" || age === "3-9"),
  "FG-NET, under 3": () => unseen(childrenOf(0, 2)),
  "FG-NET, 3 to 12": () => unseen(childrenOf(3, 12)),
  "London, Black": () => london("black"),
  "London, East Asian": () => london("east_asian"),
  "London, West Asian": () => london("west_asian"),
  "London, White": () => unseen(london("white")),
  "NUAA, one webcam": () => dataSet("nuaa/live"),
  "Yale B, side light": () => unseen(sideLit()),
  Caltech: () => dataSet("caltech"),
  "Caltech, brow to chin": () => spoilt("brow to chin"),
  "Caltech, mask and sunglasses": () => spoilt("mask and sunglasses"),
};
