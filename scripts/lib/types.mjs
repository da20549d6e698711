// Writes dist/types: the declarations that the entry points reach, fit for apps with and without the DOM's types.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, posix } from "node:path";
import { entryNames } from "./manifest.mjs";
import { at, run } from "./shell.mjs";

const EMITTED = ".cache/types";

/** Of a binary's declarations, users need only the namespace. The rest is for starting it. */
const namespaceOf = (glue) =>
  `${/^.*?^}$/ms.exec(glue)[0]}\nexport type { wasm_bindgen as Wasm };\nexport default function glue(): typeof wasm_bindgen;\n`;

function declarationsOf(module) {
  if (module.startsWith("generated/")) return namespaceOf(readFileSync(at("src/js", `${module}.d.ts`), "utf8"));
  return readFileSync(at(EMITTED, `${module}.d.ts`), "utf8");
}

/** Takes the platform's types that `text` names from src/js/host.ts. */
function withHostTypes(module, text) {
  const code = text.replaceAll(/\/\*.*?\*\//gs, "");
  const names = [...declarationsOf("host").matchAll(/^export type (\w+)/gm)].map(([, name]) => name);
  const used = names.filter((name) => new RegExp(`\\b${name}\\b`).test(code));
  if (module === "host" || !used.length) return text;
  return `import type { ${used.join(", ")} } from "./${posix.relative(dirname(module), "host")}.js";\n${text}`;
}

export function writeTypes() {
  for (const folder of [EMITTED, "dist/types"]) rmSync(at(folder), { recursive: true, force: true });
  const emit = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--stripInternal", "--noCheck"];
  run(process.execPath, [at("node_modules/typescript/bin/tsc"), ...emit, "--rootDir", "src/js", "--outDir", EMITTED]);

  const modules = new Set(entryNames);
  for (const module of modules) {
    const text = withHostTypes(module, declarationsOf(module));
    for (const [, path] of text.matchAll(/"(\.\.?\/[^"]+)\.js"/g)) modules.add(posix.join(dirname(module), path));
    const file = at("dist/types", `${module}.d.ts`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
}
