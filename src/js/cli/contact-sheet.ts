// A page with each group's faces. It links to the photos where they are, and holds no pixels.
import { dirname, isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Detection } from "../index.js";
import { Markup, markup } from "../report/markup.js";
import { count } from "./terminal.js";

export type Member = { path: string; box: Detection["box"] };

const TILE = 96;
/** A tile shows this many times its face's side. */
const CONTEXT = 1.4;
/** Each tile is a whole photo to the browser, so the rest of a group waits behind a fold. */
const UNFOLDED = 10;

const STYLE = new Markup(`
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 66rem; margin: 2rem auto; padding: 0 1rem }
p { display: flex; flex-wrap: wrap; gap: 4px }
a { position: relative; width: ${TILE}px; height: ${TILE}px; overflow: hidden; border-radius: 6px; background: #8883 }
img { position: absolute; transform-origin: 0 0 }
`);

export function contactSheet(groups: Member[][], file: string): string {
  const tile = ({ path, box: { x, y, width, height } }: Member) => {
    const way = relative(dirname(file), path);
    const url = isAbsolute(way) ? `${pathToFileURL(way)}` : way.split(sep).map(encodeURIComponent).join("/");
    const side = CONTEXT * Math.max(width, height, 1);
    const [left, top] = [(side - width) / 2 - x, (side - height) / 2 - y];
    const style = `transform: scale(${(TILE / side).toFixed(4)}) translate(${Math.round(left)}px, ${Math.round(top)}px)`;
    return markup`<a href="${url}" title="${path}"><img src="${url}" alt="${path}" loading="lazy" style="${style}"></a>`;
  };
  const section = (title: string, members: Member[]) => {
    const rest = members.slice(UNFOLDED);
    const folded = markup`<details><summary>${rest.length} more</summary><p>${rest.map(tile)}</p></details>`;
    return markup`<h2>${title}: ${count(members.length, "face")}</h2>
<p>${members.slice(0, UNFOLDED).map(tile)}</p>${rest.length ? folded : ""}
`;
  };
  const [several, alone] = [groups.filter(({ length }) => length > 1), groups.filter(({ length }) => length === 1)];
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'">
<title>Faces by person</title>
<style>${STYLE}</style>
<h1>Faces by person</h1>
${several.map((members, index) => section(`Group ${index + 1}`, members))}${alone.length ? section("Seen once", alone.flat()) : ""}</html>
`.source;
}
