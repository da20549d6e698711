import type { Evaluation } from "../classic/evaluation.js";
import { Markup, markup } from "./markup.js";
import { plots } from "./plots.js";
import { settings } from "./settings.js";
import { type Sweep, sweeps } from "./sweeps.js";
import { summary, type Table, table } from "./table.js";

const STYLE = new Markup(`
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 66rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
.scrolls { overflow-x: auto }
table { border-collapse: collapse; width: 100%; white-space: nowrap; font-variant-numeric: tabular-nums }
th, td { padding: 0.4rem 0.7rem; text-align: right; border-bottom: 1px solid #8884 }
th:first-child { text-align: left }
.plots { display: grid; gap: 2rem; margin: 2rem 0; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)) }
section { min-width: 0 }
section th { white-space: normal; overflow-wrap: normal; vertical-align: bottom }
`);

/** A page of the tables, settings and plots that loads nothing and holds no image of anyone. `notes` are plain text. */
export function reportHtml(
  evaluation: Evaluation,
  { title = "Face recognition methods compared", notes = [] }: { title?: string; notes?: string[] } = {},
): string {
  const { header, rows, key } = table(evaluation);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
<h1>${title}</h1>
<p>${summary(evaluation)}</p>
${tableOf({ header, rows })}
<p><small>${key.join(" ")}</small></p>
${listOf("Settings", settings(evaluation))}
<div class="plots">${plots(evaluation).map(({ svg }) => new Markup(svg))}</div>
${sweeps(evaluation).map(sweepOf)}
${listOf("Notes on the data", notes)}
</html>
`.source;
}

const tableOf = ({ header, rows }: Omit<Table, "key">) => markup`<div class="scrolls"><table>
<tr>${header.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr>
${rows.map(([name = "", ...cells]) => markup`<tr><th scope="row">${name}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}
</table></div>`;

const sweepOf = ({ title, tables }: Sweep) =>
  markup`<h2>${title}</h2><div class="plots">${tables.map((one) => markup`<section><h3>${one.method}</h3>${tableOf(one)}</section>`)}</div>`;

const listOf = (heading: string, items: string[]) =>
  items.length ? markup`<h2>${heading}</h2><ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>` : "";
