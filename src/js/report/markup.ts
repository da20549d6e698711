/** Markup that is safe to insert as it stands. */
export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | readonly Part[];

function serialise(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (typeof part === "number") return String(Math.round(part * 100) / 100);
  if (typeof part !== "string") return part.map(serialise).join("");
  // XML has no way to write most control characters.
  return part.replace(/[&<>"']/g, (special) => `&#${special.charCodeAt(0)};`).replace(/\p{Cc}/gu, " ");
}

/** A template for HTML or SVG in which every string is escaped, so that a name stays text. */
export const markup = (template: TemplateStringsArray, ...parts: Part[]): Markup =>
  new Markup(String.raw({ raw: template }, ...parts.map(serialise)));
