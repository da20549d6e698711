// Exports the people as an encrypted file, and imports such a file.
import { ask } from "../ui/dialog.js";
import { byId, counted, download, onFiles } from "../ui/dom.js";
import { hasCode, tell } from "../ui/notices.js";
import { choiceOf, METHODS } from "./methods.js";
import * as roster from "./roster.js";

const SHORTEST_PASSPHRASE = 8;

const passphrase = byId("passphrase", HTMLInputElement);
const again = byId("passphrase-again", HTMLInputElement);

async function exportPeople() {
  const method = choiceOf(await roster.recognizer());
  const text = `The file holds everyone enrolled under ${METHODS[method].label}. Without the passphrase, nobody can open it.`;
  Object.assign(passphrase, { autocomplete: "new-password", required: true, minLength: SHORTEST_PASSPHRASE });
  await ask({ title: "Export people", text, action: "Export", fields: [passphrase, again] }, async () => {
    if (passphrase.value !== again.value) throw new Error("The two passphrases differ.");
    download(`people-${method}.ownface`, await (await roster.recognizer()).save({ passphrase: passphrase.value }));
  });
}

/** @param {File} file */
async function importPeople(file) {
  const text = `Type the passphrase that ${file.name} was exported with. Leave it empty if the file has none.`;
  Object.assign(passphrase, { autocomplete: "current-password", required: false, minLength: 0 });
  await ask({ title: "Import people", text, action: "Import", fields: [passphrase] }, async () => {
    try {
      const { names, method } = await roster.importGallery(await file.arrayBuffer(), passphrase.value || undefined);
      tell(`Imported ${counted(names.length, "person", "people")} under ${METHODS[method].label}.`);
    } catch (error) {
      if (hasCode(error, "clash")) {
        const problem = "The file has someone under a name that is another person's here, or under another name.";
        throw new Error(`${problem} Nothing was imported. Forget that person here first.`);
      }
      throw hasCode(error, "wrong-key") ? new Error("That is not this file's passphrase.") : error;
    }
  });
}

export function startBackup() {
  const input = byId("gallery-file", HTMLInputElement);
  byId("export").addEventListener("click", exportPeople);
  byId("import").addEventListener("click", () => input.click());
  onFiles(input, ([file]) => file && importPeople(file));
}
