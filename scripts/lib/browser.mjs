// Finds the browsers that the tests drive, or installs them.
import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { at, run, which } from "./shell.mjs";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

const findChromium = () =>
  process.env.CHROME_PATH ??
  PROGRAMS.map(which).find(Boolean) ??
  [...PLACES, chromium.executablePath()].find(existsSync);

/** Installs Debian packages when this is root on Debian, and says whether it could. */
export function installOnDebian(...packages) {
  if (process.getuid?.() !== 0 || !existsSync("/etc/debian_version")) return false;
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  run("apt-get", ["update", "-qq"], { env });
  run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...packages], { env });
  return true;
}

/** The path of a Chrome or Chromium. `CHROME_PATH` chooses one. */
export function chromiumPath() {
  if (!findChromium() && !installOnDebian("chromium")) {
    run(process.execPath, [at("node_modules/playwright-core/cli.js"), "install", "chromium"]);
  }
  return findChromium();
}

/** Starts a headless Chromium with extra command-line switches. */
export const launchChromium = (args = []) => chromium.launch({ executablePath: chromiumPath(), args });

const FIREFOX_PLACES = [
  "/Applications/Firefox.app/Contents/MacOS/firefox",
  "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
];

const findFirefox = () =>
  process.env.FIREFOX_PATH ?? ["firefox-esr", "firefox"].map(which).find(Boolean) ?? FIREFOX_PLACES.find(existsSync);

/** The path of a Firefox, if there is one or Debian's can be installed. `FIREFOX_PATH` chooses one. */
export function firefoxPath() {
  if (!findFirefox()) installOnDebian("firefox-esr");
  return findFirefox();
}
