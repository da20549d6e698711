// Finds the people in the names of a flat folder's files, less their extensions.
import type { Doubt } from "./layout.js";
import { CAMERA, DATE, isFullName, isPersonId, POSE, ROLE } from "./words.js";

/** One way to cut the names: each one's start, and for each start, what follows it in its files. */
interface Cut {
  labels: string[];
  groups: [prefix: string, endings: string[]][];
}

/** The ending is the first group that matches. */
const NUMBER_ENDING = /[ ._-]+(\d+)$| ?\((\d+)\)$/; // Ada_Lovelace_0001, User.1.5, Ada (2)
const JOINED_NUMBER_ENDING = /(?<=\D)(\d+)$/; // ada3
const WORD_ENDINGS = [
  /\.(.*)/, // subject01.happy
  /_([^_]*)$/, // yaleB01_P00A+000E+00
  /[ _-]+(.*)/, // s1-left_light
];

function cutAt(ending: RegExp, stems: string[]): Cut {
  const groups = new Map<string, string[]>();
  const labels = stems.map((stem) => {
    const match = ending.exec(stem);
    const prefix = match?.index ? stem.slice(0, match.index) : stem;
    const endings = groups.get(prefix) ?? [];
    endings.push(match?.index ? (match[1] ?? match[2] ?? "") : "");
    groups.set(prefix, endings);
    return prefix;
  });
  return { labels, groups: [...groups] };
}

/** The groups that join files of different names. */
const joins = ({ groups }: Cut) => groups.filter(([, endings]) => endings.some((ending) => ending !== endings[0]));

const joinsMost = (cut: Cut) => 2 * joins(cut).flatMap(([, endings]) => endings).length >= cut.labels.length;

const namesNobody = (name: string) => CAMERA.test(name) || (DATE.test(name) && name.length > 4);

const endsInPoses = (cut: Cut) =>
  joins(cut).every(([, endings]) => endings.every((ending) => ending === "" || POSE.test(ending)));

/** John Smith and John Doe. Ada_Beach and Bob_Beach could as well be two people at one place. */
function endsInSurnames(cut: Cut, stems: string[]): boolean {
  const endings = joins(cut).flatMap(([, endings]) => endings.filter(Boolean));
  const recur = new Set(endings).size < endings.length;
  const isName = (stem: string) => isFullName(stem) && (!recur || stem.includes(" "));
  return (
    !endings.some((ending) => POSE.test(ending)) &&
    stems.every((stem, index) => stem === cut.labels[index] || isName(stem))
  );
}

/** Whether the numbers count each person's photos. People's own numbers would be larger, and would not recur. */
function countsPhotos(cut: Cut): boolean {
  const joined = joins(cut);
  if (joined.some(([prefix]) => ROLE.test(prefix) || namesNobody(prefix))) return false;
  // Ada and Ada (2), or a number on every name, need no majority.
  const hasOriginals = joined.every(([, endings]) => endings.includes(""));
  if (!joinsMost(cut) && !hasOriginals && cut.groups.some(([, endings]) => endings.includes(""))) return false;
  const numbers = cut.groups.flatMap(([, endings]) => [...new Set(endings)].filter(Boolean));
  const firsts = joined.map(([, endings]) => endings.reduce((least, ending) => Math.min(least, +ending), Infinity));
  const startLow = firsts.some((first) => first < 10) && firsts.every((first) => first < 100);
  return startLow || new Set(numbers).size < numbers.length;
}

/** The cuts of the names, with the one that has evidence for it, if any. The strongest evidence is tried first. */
function weighCuts(stems: string[]) {
  const numbered = cutAt(NUMBER_ENDING, stems);
  const joinedNumber = cutAt(JOINED_NUMBER_ENDING, stems);
  const worded = WORD_ENDINGS.map((ending) => cutAt(ending, stems));
  const sorts = (cut: Cut) => cut.groups.length > 1 && joins(cut).length > 0;
  const hasBarePrefixes = joinedNumber.labels.every((label) => !/[ ._-]$/.test(label));
  const sure =
    worded
      .filter((cut) => sorts(cut) && endsInPoses(cut) && !cut.labels.some(namesNobody))
      .sort((a, b) => a.groups.length - b.groups.length)[0] ??
    [numbered].find((cut) => sorts(cut) && countsPhotos(cut)) ??
    worded.find((cut) => sorts(cut) && joinsMost(cut) && cut.labels.every(isPersonId) && !stems.every(isPersonId)) ??
    [joinedNumber].find((cut) => hasBarePrefixes && sorts(cut) && countsPhotos(cut));
  const numberCuts = hasBarePrefixes ? [numbered, joinedNumber] : [numbered];
  const likely = [numbered, ...worded, ...numberCuts.slice(1)].filter((cut) => joins(cut).length > 0);
  return {
    sure,
    numbered,
    numberCuts,
    worded,
    likeliest: likely.find((cut) => sorts(cut) && joinsMost(cut)) ?? likely[0],
  };
}

/** The start of each name, for a user who has said that it names the person. */
export function prefixesOf(stems: string[]): string[] {
  const { sure, likeliest, numbered, numberCuts, worded } = weighCuts(stems);
  const cutsAll = (cut: Cut) => cut.labels.every((label, index) => label !== stems[index]);
  return (sure ?? likeliest ?? [numbered, ...worded, ...numberCuts].find(cutsAll) ?? numbered).labels;
}

/** The labels, if the names have one reading. */
export function readNames(stems: string[]): { layout: "prefix" | "files"; labels: string[] } | Doubt {
  const { sure, likeliest, numbered, numberCuts, worded } = weighCuts(stems);
  if (sure) return { layout: "prefix", labels: sure.labels };

  const anonymous = stems.filter(namesNobody);
  if (2 * anonymous.length > stems.length && !stems.every((stem) => /^\d+$/.test(stem))) {
    return {
      doubt: `Names such as "${anonymous[0]}" do not say who is shown`,
      choices: { files: "one person a file" },
    };
  }
  const areIds = stems.every(isPersonId);
  const mayJoinPhotos =
    numberCuts.some((cut) => joins(cut).length > 0) ||
    worded.some((cut) => joinsMost(cut) && !endsInSurnames(cut, stems));
  if (!likeliest || !mayJoinPhotos || areIds) {
    // Ada_0001 and Grace_0001 are first photos, whose number is no part of the name.
    const areFirsts = numbered.groups.every(([, endings]) => endings.every((ending) => /^0*1$/.test(ending)));
    return areFirsts && !areIds ? { layout: "prefix", labels: numbered.labels } : { layout: "files", labels: stems };
  }
  const [prefix] = joins(likeliest)[0] ?? [];
  const [one, other] = new Set(stems.filter((_, index) => likeliest.labels[index] === prefix));
  return {
    doubt: `"${one}" and "${other}" may be one person or two`,
    choices: { prefix: `one person, "${prefix}"`, files: "one person a file" },
  };
}
