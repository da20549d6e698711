// Finds the browsers that the tests drive. It installs none: .ci/run does that.
import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { which } from "./shell.mjs";

const BROWSERS = {
  chromium: {
    variable: "CHROME_PATH",
    programs: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
    places: [
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
      chromium.executablePath(),
    ],
    install: "Chrome or Chromium (`apt install chromium`, or `npx playwright-core install chromium`)",
  },
  firefox: {
    variable: "FIREFOX_PATH",
    programs: ["firefox-esr", "firefox"],
    places: ["/Applications/Firefox.app/Contents/MacOS/firefox", "C:\\Program Files\\Mozilla Firefox\\firefox.exe"],
    install: "Firefox with H.264 (`apt install firefox-esr libavcodec-extra`)",
  },
  webkit: {
    variable: "WEBKIT_DRIVER_PATH",
    programs: ["WebKitWebDriver"],
    places: [],
    install: "WebKitGTK's driver, on Linux (`apt install webkit2gtk-driver xvfb xauth gstreamer1.0-libav`)",
  },
};

export const ENGINES = Object.keys(BROWSERS);

/** The program of "chromium", "firefox" or "webkit", if this machine has it. */
export function browserPath(engine) {
  const { variable, programs, places } = BROWSERS[engine];
  return process.env[variable] ?? programs.map(which).find(Boolean) ?? places.find(existsSync);
}

/** What to do about a browser that is missing, or `false` if it is there. */
export const lacking = (engine) =>
  !browserPath(engine) && `needs ${BROWSERS[engine].install}; ${BROWSERS[engine].variable} names one elsewhere`;

function requireChromium() {
  if (lacking("chromium")) throw new Error(`This ${lacking("chromium")}.`);
  return browserPath("chromium");
}

/** Starts a headless Chromium with extra command-line switches. */
export const launchChromium = (args = []) => chromium.launch({ executablePath: requireChromium(), args });
