// The built command line, run in a folder of its own.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { at } from "../../scripts/lib/shell.mjs";

/** Grey pixels as a PGM file. */
export const pgm = ({ data, width, height }) => Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data]);

/** A folder that is removed after the test, and `run(args, env)`, which gives `{ code, stdout, stderr }`. */
export function workspace(context) {
  const folder = mkdtempSync(join(tmpdir(), "ownface-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  const run = (args, env = {}) =>
    new Promise((resolve) => {
      const options = { cwd: folder, env: { ...process.env, OWNFACE_PASSPHRASE: "", no_proxy: "127.0.0.1", ...env } };
      execFile(process.execPath, [at("dist/node/cli.js"), ...args], options, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  return { folder, path, write, run };
}
