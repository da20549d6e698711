// Paths and child processes for the scripts. Imports nothing that `npm ci` has to install.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** An absolute path inside the repository. */
export const at = (...parts) => resolve(root, ...parts);

/** The folder of research data sets and test models, which is not part of the repository. */
export const sharedFolder = at(process.env.OWNFACE_DATA ?? "../shared");

/** Runs a command in the repository, throws if it fails, and returns its output when that is piped. */
export function run(command, args, options = {}) {
  // npm is a batch file on Windows, which only a shell can start.
  const shell = process.platform === "win32" && command === "npm";
  const defaults = { cwd: root, stdio: "inherit", encoding: "utf8", maxBuffer: 2 ** 28, shell };
  const { error, status, stdout } = spawnSync(command, args, { ...defaults, ...options });
  if (error?.code === "ENOENT") throw new Error(`${command} is not installed, or not on the PATH.`);
  if (error) throw error;
  if (status !== 0) throw new Error(`Failed: ${command} ${args.join(" ")}`);
  return stdout;
}

/** Runs a command and returns what it printed. */
export const output = (command, args, options) =>
  run(command, args, { stdio: ["pipe", "pipe", "inherit"], ...options }).trim();

/** The full path of a program on the PATH, if there is one. */
export const which = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** Whether `product` is missing, or older than any of its sources. */
export const isStale = (product, ...sources) =>
  !existsSync(product) || sources.some((source) => statSync(source).mtimeMs > statSync(product).mtimeMs);
