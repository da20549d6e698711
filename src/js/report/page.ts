import type { Evaluation } from "../classic/evaluation.js";
import { Markup, markup } from "./markup.js";
import { plots } from "./plots.js";
import { summary, table } from "./table.js";

const STYLE = new Markup(`
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 66rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
.scrolls { overflow-x: auto }
table { border-collapse: collapse; width: 100%; white-space: nowrap; font-variant-numeric: tabular-nums }
th, td { padding: 0.4rem 0.7rem; text-align: right; border-bottom: 1px solid #8884 }
th:first-child { text-align: left }
.plots { display: grid; gap: 2rem; margin: 2rem 0; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)) }
`);

/** A page of the table and plots that loads nothing and holds no image of anyone. `notes` are plain text. */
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
<div class="scrolls"><table>
<tr>${header.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr>
${rows.map(([name = "", ...cells]) => markup`<tr><th scope="row">${name}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}
</table></div>
<p><small>${key.join(" ")}</small></p>
<div class="plots">${plots(evaluation).map(({ svg }) => new Markup(svg))}</div>
${notes.length ? markup`<h2>Notes on the data</h2><ul>${notes.map((note) => markup`<li>${note}</li>`)}</ul>` : ""}
</html>
`.source;
}
