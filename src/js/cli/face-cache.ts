// What was found in each photo, kept for the next run. A line is added for each, so an interrupted run loses nothing.
import { appendFileSync, existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { version } from "../../../package.json";
import { OwnfaceError } from "../error.js";
import { onFile, PRIVATE, readBytes, writeAtomically } from "./files.js";

const MARK = "ownface cache";

/** Differs once the file has changed, and is nothing if it is gone. */
function stampOf(path: string): string | undefined {
  try {
    const { size, mtimeMs, ctimeMs } = statSync(path);
    return `${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return undefined;
  }
}

export class FaceCache<Found> {
  readonly #file: string;
  readonly #known: Map<string, Found>;

  private constructor(file: string, known: Map<string, Found>) {
    this.#file = file;
    this.#known = known;
  }

  /** Drops what was found with other `settings`, and the faces of photos that have changed or are gone. */
  static async open<Found>(file: string, settings: unknown): Promise<FaceCache<Found>> {
    const heading = `${MARK} ${version} ${JSON.stringify(settings)}`;
    const [first = "", ...lines] = existsSync(file) ? new TextDecoder().decode(await readBytes(file)).split("\n") : [];
    if (!first.startsWith(MARK) && (first || lines.length)) {
      throw new OwnfaceError("bad-option", `${file} is not a cache of ownface, and is left alone. Name another file.`);
    }
    const [known, kept] = [new Map<string, Found>(), [heading]];
    for (const line of first === heading ? lines : []) {
      try {
        const [path, stamp, found] = JSON.parse(line);
        if (stamp !== stampOf(path) || known.has(path)) continue;
        known.set(path, found);
        kept.push(line);
      } catch {
        // A line that was cut off costs only that photo's search.
      }
    }
    await writeAtomically(file, `${kept.join("\n")}\n`, PRIVATE);
    return new FaceCache(file, known);
  }

  get(path: string): Found | undefined {
    return this.#known.get(resolve(path));
  }

  add(path: string, found: Found): Promise<void> {
    const line = `${JSON.stringify([resolve(path), stampOf(path), found])}\n`;
    return onFile("write", this.#file, () => appendFileSync(this.#file, line));
  }
}
