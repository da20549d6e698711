// Lists of images and of pairs, as OpenCV's tutorials, spreadsheets and LFW write them.
import { existsSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { dsvFormat } from "d3-dsv";
import { OwnfaceError } from "../error.js";
import { isFolder, readBytes } from "./files.js";
import { type Column, candidatesAmong, columnsCalled, headsPeople, nameOf } from "./label-columns.js";

interface Row {
  /** From 1, as a spreadsheet numbers it. */
  number: number;
  cells: string[];
}

const badList = (list: string, problem: string, row?: Row) =>
  new OwnfaceError("bad-samples", `${list}${row ? `, row ${row.number}` : ""}: ${problem}`);

const most = <T>(choices: T[], score: (choice: T) => number): T | undefined =>
  choices.map((choice) => ({ choice, score: score(choice) })).sort((a, b) => b.score - a.score)[0]?.choice;

/** The rows that are not empty, split at whichever separator gives the most rows that `isSound` accepts. */
async function readRows(list: string, isSound: (cells: string[]) => boolean): Promise<Row[]> {
  const bytes = await readBytes(list);
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw badList(list, 'this is not UTF-8 text. Give a folder, or save the list as "CSV UTF-8".');
  }
  const readings = [";", "\t", ",", "|", " "].map((separator) =>
    dsvFormat(separator)
      .parseRows(text, (cells, index) => ({ number: index + 1, cells: cells.map((cell) => cell.trim().normalize()) }))
      .filter(({ cells }) => cells.some(Boolean) && !cells[0]?.startsWith("# ")),
  );
  // Where no reading has a sound row, one that splits rows at all makes for the clearest message.
  const soundness = (rows: Row[]) =>
    rows.filter(({ cells }) => isSound(cells)).length + (rows.some(({ cells }) => cells.length > 1) ? 0.5 : 0);
  return most(readings, (rows) => soundness(rows.slice(0, 200))) ?? [];
}

/** The file that a cell names, from the list's folder or else from the working one. */
function findFile(list: string, cell = ""): string | undefined {
  const spellings = [cell, cell.replaceAll("\\", "/")].flatMap((path) => [path, path.normalize("NFD")]);
  const paths = [dirname(list), "."].flatMap((folder) => spellings.map((path) => resolve(folder, path)));
  return paths.find((path) => existsSync(path) && !isFolder(path));
}

/** The columns that the option `flag` chose, or else the only one that can name the person. */
function labelColumns(list: string, columns: Column[], chosen: string[], flag: string, body: Row[]): Column[] {
  const names = (some: Column[]) => some.map(nameOf).join(", ");
  if (columns.length === 0) throw badList(list, "there is no label. Write path;label.", body[0]);
  if (chosen.length > 0) {
    return chosen.flatMap((name) => {
      const found = columnsCalled(name, columns);
      if (found.length === 1) return found;
      const problem = `${flag} "${name}" matches ${found.length} of the columns that hold labels`;
      throw new OwnfaceError("bad-option", `${list}: ${problem} (${names(columns)}). Give one heading, or its number.`);
    });
  }
  const candidates = columns.length === 1 ? columns : candidatesAmong(columns);
  if (candidates.length === 1) return candidates;
  const fix = `Say which with ${flag}, which can be repeated`;
  if (columns.some(({ heading }) => heading)) {
    throw badList(list, `the person may be named by any of the columns ${names(candidates)}. ${fix}.`);
  }
  throw badList(
    list,
    `there are more than two columns, and no header says which names the person. ${fix}, and quote any name that holds the separator.`,
    body.find(({ cells }) => cells.filter(Boolean).length !== 2),
  );
}

/**
 * Reads a list with a path and a label in each row, and says which columns gave the label. A file
 * that is missing keeps its place, to be named later.
 */
export async function readSampleList(
  list: string,
  chosenColumns: string[] = [],
  flag = "--label-column",
): Promise<{ rows: { path: string; label: string }[]; columns: string[] }> {
  const hasFile = (cells: string[]) => cells.some((cell) => findFile(list, cell));
  const rows = await readRows(list, (cells) => cells.filter(Boolean).length > 1 && hasFile(cells));
  const first = rows.find(({ cells }) => hasFile(cells));
  if (!first) {
    const example = rows.length ? `, such as "${rows.at(-1)?.cells.join(";").slice(0, 200)}",` : "";
    throw badList(
      list,
      `no row${example} names a file that exists. Write path;label, with paths from the list's folder.`,
    );
  }
  const pathColumn = first.cells.findIndex((cell) => findFile(list, cell));

  // Above the first file, a row is a title or a header unless it looks like a path itself.
  const looksLikePath = ({ cells }: Row) =>
    cells.filter(Boolean).length > 1 && /^\S*[\\/]\S|\.\w{2,}$/.test(cells[pathColumn] ?? "");
  const start = rows.findIndex((row) => row === first || looksLikePath(row));
  const header = rows[start - 1]?.cells ?? [];
  const body = rows.slice(start).filter(({ cells }) => cells.join() !== header.join());

  const filled = new Set(body.flatMap(({ cells }) => cells.flatMap((cell, column) => (cell ? column : []))));
  // If the names were left empty, another column must not stand in for them.
  const headed = header.flatMap((heading, index) => (headsPeople(heading) ? index : []));
  const others = [...new Set([...filled, ...headed])]
    .filter((index) => index !== pathColumn)
    .sort((a, b) => a - b)
    .map((index) => ({ index, heading: header[index] ?? "", cells: body.map(({ cells }) => cells[index] ?? "") }));
  const hasHeader = header.filter(Boolean).length > 1;
  const width = hasHeader ? header.length : body.reduce((least, { cells }) => Math.min(least, cells.length), Infinity);
  // An unquoted separator in a name shifts the cells after it, so no column can be trusted in that row.
  const overlong = others.length > 1 && body.find(({ cells }) => cells.slice(width).some(Boolean));
  if (overlong && (hasHeader || chosenColumns.length > 0)) {
    const problem = `it has more cells than ${hasHeader ? "the header" : "other rows"}`;
    throw badList(list, `${problem}. Quote any name that holds the separator.`, overlong);
  }
  const columns = labelColumns(
    list,
    hasHeader ? others : others.map((column) => ({ ...column, heading: "" })),
    chosenColumns,
    flag,
    body,
  );

  const samples = body.map((row) => {
    const path = row.cells[pathColumn];
    // A no-break space would make two people of names that look alike.
    const label = columns.flatMap(({ index }) => row.cells[index]?.replaceAll("\u00a0", " ") || []).join(" ");
    if (!path || !label)
      throw badList(list, `the ${path ? "label" : "path"} is empty. Fill it in or remove the row.`, row);
    if (/\p{Cc}/u.test(label)) {
      throw badList(list, `the label "${label.slice(0, 60)}" holds a control character. Remove it.`, row);
    }
    return { path: findFile(list, path) ?? resolve(dirname(list), path.replaceAll("\\", "/")), label };
  });
  return { rows: samples, columns: columns.map(nameOf) };
}

/**
 * Reads pairs as positions in `paths`. A row has two paths, or is in LFW's form: `name 1 2` for one
 * person, `name 1 other 2` for two. Further cells are ignored, since the labels say who is who.
 */
export async function readPairList(list: string, paths: string[], folder: string): Promise<[number, number][]> {
  const byPath = new Map(paths.map((path, index) => [resolve(path).normalize(), index]));
  const byStem = new Map(paths.map((path, index) => [basename(path, extname(path)).normalize(), index]));
  const fromPath = (cell: string) =>
    [folder, dirname(list), "."]
      .map((from) => byPath.get(resolve(from, cell.replaceAll("\\", "/")).normalize()))
      .find((index) => index !== undefined);
  const fromLfw = (name = "", number = "") => byStem.get(`${name}_${number.padStart(4, "0")}`);
  const pairIn = (row: string[]): [number, number] | undefined => {
    const [a = "", b = "", c, d] = row.filter(Boolean);
    const first = fromPath(a) ?? fromLfw(a, b);
    const second = fromPath(b) ?? (d === undefined ? fromLfw(a, c) : fromLfw(c, d));
    return first === undefined || second === undefined ? undefined : [first, second];
  };

  const rows = await readRows(list, (cells) => pairIn(cells) !== undefined);
  // LFW's lists start with a count, and a spreadsheet's with a header.
  const isHeading = ({ cells }: Row) => !pairIn(cells) && !cells.some((cell) => /[\\/.]/.test(cell));
  const body = rows[0] && isHeading(rows[0]) && !/^\d+$/.test(rows[0].cells[2] ?? "") ? rows.slice(1) : rows;
  return body.map((row) => {
    const pair = pairIn(row.cells);
    if (!pair) throw badList(list, `"${row.cells.join(" ").slice(0, 200)}" does not name two images of the set.`, row);
    return pair;
  });
}
