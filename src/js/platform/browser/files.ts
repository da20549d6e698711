/** The absolute URL of a location given by the caller, which may be relative to the page. */
export const resolve = (location: string | URL): URL =>
  new URL(location, globalThis.document?.baseURI ?? globalThis.location?.href);

/** The bytes at a URL. */
export { download as read } from "../../download.js";
