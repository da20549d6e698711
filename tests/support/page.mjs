// A real browser on a blank page that can import the built package.
import { launchChromium } from "../../scripts/lib/browser.mjs";
import { serve } from "../../scripts/lib/server.mjs";
import { at, sharedFolder } from "../../scripts/lib/shell.mjs";

const blank = (_request, response) =>
  response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html><title>test</title>");

/** In the page, `/ownface/browser/index.js` is the package and `/shared/` the data folder. `routes` adds to those. */
export const servePackage = (routes) =>
  serve({ "/": blank, "/ownface/": at("dist"), "/shared/": sharedFolder, ...routes });

/** For a page that imports `/support/drawn.js`. */
export const DRAWING_ROUTES = { "/www/": at("www"), "/support/": at("tests/support") };

/** `args` adds to Chromium's switches. */
export async function openPage({ routes, args } = {}) {
  const server = await servePackage(routes);
  const browser = await launchChromium(args);
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(server.url);
  const close = () => browser.close().finally(server.close);
  return { page, context, browser, url: server.url, close };
}
