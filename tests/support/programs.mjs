// The programs in a page of the docs, which tests run as they stand.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { at } from "../../scripts/lib/shell.mjs";

/** The code of a Markdown file's fenced blocks in these languages. */
export function codeBlocks(page, ...languages) {
  const text = readFileSync(at(page), "utf8").replaceAll("\r\n", "\n");
  return [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)]
    .filter(([, language]) => languages.includes(language))
    .map(([, , code]) => code);
}

/** Saves each script and web page in `app`, under the name in its first line, and returns those names. */
export function savePrograms(page, app) {
  return codeBlocks(page, "js", "jsx", "html").map((code) => {
    const [, name] = /^(?:\/\/|<!--) ([\w-]+\.\w+)(?: -->)?\n/.exec(code) ?? [];
    assert.ok(name, `This block of ${page} must start with a comment that names its file:\n${code}`);
    writeFileSync(app.path(name), code);
    return name;
  });
}
