// The list of people, and the choice of method.
import { onRetry } from "../ui/notices.js";
import { startBackup } from "./backup.js";
import { startList } from "./list.js";
import { recognizer } from "./roster.js";
import { startSettings } from "./settings.js";

/** Resolves when the models have loaded. */
export async function startPeople() {
  startList();
  startBackup();
  startSettings();
  onRetry(recognizer);
  await recognizer();
}
