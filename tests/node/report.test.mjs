import assert from "node:assert/strict";
import { test } from "node:test";
import { csvParseRows } from "d3-dsv";
import { evaluate } from "ownface/classic";
import { confusionCsv, plots, reportHtml, resultsCsv, table, toCsv } from "ownface/report";
import { patterns } from "../support/synthetic.mjs";

test("a spreadsheet neither runs nor rewrites a name", () => {
  const guarded = ["=1+1", "+1", "-1", "@A1", " =1", "007", "1e5", "1/2", "TRUE", "'a"];
  const plain = ["7", "s1", "Zoë", 'a,"b" c', "__proto__"];
  const [row] = csvParseRows(toCsv([[...guarded, ...plain, -1.5, null]]).slice(1));
  assert.deepEqual(row, [...guarded.map((name) => `'${name}`), ...plain, "-1.5", ""]);
  assert.equal(toCsv([["\t=1", "a\nb\x1b"]]), "\uFEFF\\x09=1,a\\x0ab\\x1b\n");
});

test("names stay text in every output, and each plot has real coordinates", async () => {
  const names = ["<img onerror=x>", "=1+1", "__proto__", "Zoe\u0308", "Zo\u00eb"];
  const samples = patterns(5, 4).map(({ label, image }) => ({ label: names[label.slice(1)], image }));
  const methods = [{ method: "eigenfaces", name: '"><script>' }];
  const evaluation = await evaluate(samples, { methods, openSet: true, sweeps: true });
  assert.equal(evaluation.labels.length, 4);
  const kinds = plots(evaluation).map(({ kind }) => kind);
  assert.deepEqual(kinds, ["rank", "roc", "open-set", "components", "training-size", "confusion"]);
  const page = reportHtml(evaluation, { notes: ["<img>"] });
  assert.doesNotMatch(page, /<img|<script|NaN|undefined|Infinity/);
  assert.match(page, /&#60;img onerror=x&#62; taken for/);
  assert.deepEqual(csvParseRows(confusionCsv(evaluation))[2], ['"><script>', "'=1+1", "'=1+1", "4"]);
  assert.equal(Number(csvParseRows(resultsCsv(evaluation))[1][1]), evaluation.methods[0].accuracy);
  assert.equal(table(evaluation).rows[0][0], '"><script>');
});

test("the smallest evaluation can still be drawn", async () => {
  const page = reportHtml(await evaluate(patterns(2, 2), { first: 1, sweeps: true, openSet: true }));
  assert.match(page, /Rank curve/);
  assert.doesNotMatch(page, /NaN|undefined|Infinity/);
});
