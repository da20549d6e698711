// Chooses the columns of a list that name the person.

export interface Column {
  /** From 0. */
  index: number;
  /** Empty if the list has no header. */
  heading: string;
  cells: string[];
}

const LABEL = /^labels?$/i;
const PERSON = /^((person|subject|class|identity)s?([ _-]?(name|id|label|no|number))?|(full[ _-]?)?name|id)$/i;
/** Headings that may hold all or part of who somebody is, though they are too unsure to be chosen. */
const RIVAL =
  /label|person|subject|identity|name|naam|nom|apellido|student|pupil|employee|member|user|^(class|who|first|last|given|family)$/i;
const NOT_A_RIVAL = /^(file|image|photo)[ _-]?name$/i;
/** Also used for a school's classes and subjects, and for numbers of rows. */
const VAGUE = /^(class|subject|id)$/i;

/** A column as `--label-column` takes it. */
export const nameOf = ({ heading, index }: Column): string => (heading ? `"${heading}"` : `${index + 1}`);

export const headsPeople = (heading: string): boolean =>
  LABEL.test(heading) || (PERSON.test(heading) && !VAGUE.test(heading));

const variety = (cells: string[]) => new Set(cells).size;
const isId = ({ heading }: Column) => /^id$|[ _-]id$/i.test(heading) && !RIVAL.test(heading);
const countsRows = ({ cells }: Column) =>
  cells.every((cell, row) => cell === `${row}`) || cells.every((cell, row) => cell === `${row + 1}`);

/** Whether `other` tells apart rows that `column` would make one person. */
const divides = (other: Column, column: Column) =>
  variety(column.cells.map((cell, row) => `${cell}\0${other.cells[row]}`)) > variety(column.cells);

/** The columns that could name the person. The list has one reading only if there is exactly one. */
export function candidatesAmong(columns: Column[]): Column[] {
  const labels = columns.filter(({ heading }) => LABEL.test(heading));
  if (labels.length > 0) return labels;
  const named = columns.filter(
    ({ heading }) => (PERSON.test(heading) || RIVAL.test(heading)) && !NOT_A_RIVAL.test(heading),
  );
  const withoutIds = named.filter((column) => !isId(column));
  const candidates = withoutIds.length > 0 ? withoutIds : named;
  const [best] = candidates;
  if (candidates.length > 1) return candidates;
  if (!best || !PERSON.test(best.heading) || (isId(best) && countsRows(best))) return columns;

  const isRival = (other: Column) => {
    if (other === best || NOT_A_RIVAL.test(other.heading)) return false;
    // Two people of one name have two ids.
    if (/^id$/i.test(other.heading)) return !countsRows(other) && divides(other, best);
    const isText = other.cells.some((cell) => /\p{L}/u.test(cell));
    return (
      VAGUE.test(best.heading) &&
      isText &&
      variety(other.cells) > variety(best.cells) &&
      !/^(pose|light|expression|split|set|session|note)/i.test(other.heading)
    );
  };
  return [best, ...columns.filter(isRival)];
}

/** The columns that a value of `--label-column` means: by heading, in any case, or else by number. */
export function columnsCalled(name: string, columns: Column[]): Column[] {
  const wanted = name.trim().normalize().toLowerCase();
  const byHeading = columns.filter(({ heading }) => heading !== "" && heading.toLowerCase() === wanted);
  return byHeading.length > 0 ? byHeading : columns.filter(({ index }) => `${index + 1}` === wanted);
}
