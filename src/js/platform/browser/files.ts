/** The absolute URL of a location given by the caller, which may be relative to the page. */
export const resolve = (location: string | URL): URL =>
  new URL(location, globalThis.document?.baseURI ?? globalThis.location?.href);

/** The bytes at a URL. */
export { download as read } from "../../download.js";

/** Where the package's file `name` is, given the URL that the app's bundler left for it. */
export const findBundled = (name: string, bundled: () => URL): URL =>
  // Up to version 7, Vite's development server moves the script and not the files beside it.
  resolve(`${bundled()}`.replace(`/node_modules/.vite/assets/${name}`, `/node_modules/ownface/dist/assets/${name}`));
