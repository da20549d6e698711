// What a path says before its file is opened.

const IMAGE_EXTENSION = /\.(jpe?g|jfif|png|gif|bmp|p[bgpna]m|webp|tiff?|avif|hei[cf])$/i;
const SYSTEM_PART = /^(\..*[^.]|__MACOSX|@eaDir|\$RECYCLE\.BIN)$/;
const DOCUMENT_NAME = /^(read[ _-]?me|licen[cs]e|copying|notice|changelog|icon\r)(\.|$)/i;
const OTHER_EXTENSION =
  /\.(txt|md|rtf|pdf|docx?|xlsx?|[ct]sv|jsonl?|xml|ya?ml|html?|ini|db|log|info|lnk|url|xmp|aae|mat|np[yz]|pkl|py|ipynb|m|sh|zip|tar|t?gz|mp4|mov|avi|ownface)$/i;

export const splitPath = (path: string) => path.split(/[\\/]/).filter((part) => part !== "" && part !== ".");

/** Whether a path is plainly not an image. Any other file is worth decoding: Yale's have no extension. */
export function isStray(path: string): boolean {
  const parts = splitPath(path);
  const name = parts.at(-1) ?? "";
  if (parts.some((part) => SYSTEM_PART.test(part))) return true;
  return !IMAGE_EXTENSION.test(name) && (DOCUMENT_NAME.test(name) || OTHER_EXTENSION.test(name));
}

/** Sorts with numbers by value, and alike in every locale. */
export function inNaturalOrder(paths: Iterable<string>): string[] {
  const key = (path: string) => path.replaceAll("\\", "/").replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  const keyed = Array.from(paths, (path) => ({ path, key: `${key(path)}\0${path}` }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ path }) => path);
}

export const stemOf = (name: string): string => name.replace(IMAGE_EXTENSION, "");
