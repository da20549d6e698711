// The time of every public call in Node and in Chromium, from a file's bytes, with default options.
import { readFile } from "node:fs/promises";
import { relative } from "node:path";
import * as classic from "../dist/node/classic.js";
import * as ownface from "../dist/node/index.js";
import { at } from "../scripts/lib/shell.mjs";
import { byPerson, dataSet, shared } from "../tests/support/data.mjs";
import { openPage } from "../tests/support/page.mjs";
import { timeCalls } from "./support/calls.mjs";
import { ms, table } from "./support/measure.mjs";

const inShared = ({ label, image }) => ({ label, image: relative(shared(), image) });
const [portrait, other] = dataSet("caltech").map((sample) => inShared(sample).image);
const files = {
  portrait,
  other,
  phone: "inputs/phone-4032.jpg",
  group: "data/wider/0_Parade_Parade_0_519.jpg",
  people: [...byPerson(dataSet("lfw/test")).values()].slice(0, 500).map(([first]) => inShared(first)),
  orl: dataSet("orl").map(inShared),
};

const inNode = await timeCalls({ ...ownface, ...classic }, (path) => readFile(shared(path)), files);

const { page, close } = await openPage({ routes: { "/bench/": at("benches/support") } });
const inPage = await page.evaluate(async (files) => {
  const modules = ["/bench/calls.mjs", "/ownface/browser/index.js", "/ownface/browser/classic.js"];
  const { timeCalls, ...api } = Object.assign({}, ...(await Promise.all(modules.map((path) => import(path)))));
  return timeCalls(api, async (path) => (await fetch(`/shared/${path}`)).arrayBuffer(), files);
}, files);
await close();

table(
  "Every call",
  ["Call", "Node", "Chromium"],
  inNode.map(([what, time], i) => [what, ms(time), ms(inPage[i][1])]),
);
