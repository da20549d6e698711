// The list of people, and the choice of method.
import { onRetry } from "../ui/notices.js";
import { startBackup } from "./backup.js";
import { startList } from "./list.js";
import { events, recognizer } from "./roster.js";
import { startSettings } from "./settings.js";

/** @param {() => unknown} onLoaded Called once the models have loaded, which may take more than one try. */
export function startPeople(onLoaded) {
  startList();
  startBackup();
  startSettings();
  onRetry(recognizer);
  events.addEventListener("people", onLoaded, { once: true });
  recognizer();
}
