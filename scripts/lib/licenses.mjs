// Lists the others' work that ships, with its licences. The list goes into dist/assets, so that
// an app which serves a copy of that folder serves the notices too.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { manifestOf } from "./manifest.mjs";
import { MEDIAPIPE } from "./models.mjs";
import { at } from "./shell.mjs";

const FILE = "THIRD-PARTY-LICENSES.txt";
const RULE = `\n\n${"-".repeat(80)}\n\n`;

const read = (...path) => readFileSync(at(...path), "utf8").trim();

/** A package's heading and notices. Where Apache-2.0 alone will do, that is taken, and its text is given once. */
function entry({ name, version, license }, folder) {
  const isApache = !license.includes(" AND ") && license.split(/ OR | ?\/ ?/).includes("Apache-2.0");
  const wanted = isApache ? /^(notice|copyright)/i : /^(notice|copyright|licen[cs]e|copying|unlicense)/i;
  const files = readdirSync(folder).filter((file) => wanted.test(file));
  if (!isApache && !files.length) throw new Error(`${name} is under ${license}, but ${folder} has no text of it.`);
  const heading = `${name} ${version} (${isApache ? "Apache-2.0" : license})`;
  return { heading, notices: files.map((file) => read(folder, file)).join("\n\n") };
}

function crateEntry(folder) {
  // A published crate's manifest is in one normal form, with [package] first.
  const field = (key) => new RegExp(`^${key} = "(.+)"$`, "m").exec(read(folder, "Cargo.toml"))[1];
  return entry({ name: field("name"), version: field("version"), license: field("license") }, folder);
}

function npmEntries(sources) {
  const folders = new Set(sources.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...folders].map((folder) => entry(manifestOf(folder), at(folder)));
}

function modelEntry({ name, source }) {
  const { name: from, version, license } = manifestOf(`node_modules/@mediapipe/${source.split("/")[0]}`);
  return { heading: `${name}: by Google, unchanged from ${from} ${version} (${license})`, notices: "" };
}

/** Takes the folders of the linked crates and the paths of the bundled sources. Returns the file's name. */
export function writeLicenses(crates, sources) {
  const standardLibrary = {
    heading: "The Rust standard library, with dlmalloc and hashbrown (Apache-2.0)",
    notices: "",
  };
  const teacher = {
    heading: "compact.bin was distilled from Espressif's MobileFaceNet (MIT), on FairFace (CC BY 4.0) and LFW",
    notices: read("train/TEACHER-LICENSE"),
  };
  const entries = [
    ...MEDIAPIPE.map(modelEntry),
    teacher,
    standardLibrary,
    ...crates.map(crateEntry),
    ...npmEntries(sources),
  ];
  const headingsByNotices = new Map();
  for (const { heading, notices } of entries) {
    headingsByNotices.set(notices, [...(headingsByNotices.get(notices) ?? []), heading].sort());
  }
  const sections = [...headingsByNotices].map(([notices, headings]) => `${headings.join("\n")}\n\n${notices}`.trim());
  const introduction = "ownface includes the work of others, listed below. The text of Apache-2.0 is at the end.";
  writeFileSync(at("dist/assets", FILE), `${[introduction, ...sections.sort(), read("LICENSE-APACHE")].join(RULE)}\n`);
  return FILE;
}
