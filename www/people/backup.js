// Exports the people as an encrypted file, and imports such a file.
import { createRecognizer } from "ownface";
import { ask } from "../ui/dialog.js";
import { byId, counted, download, onFiles } from "../ui/dom.js";
import { hasCode } from "../ui/messages.js";
import { tell } from "../ui/notices.js";
import { choiceOf, USUAL } from "./methods.js";
import { optionsFor } from "./neural-model.js";
import * as roster from "./roster.js";
import { openStore, openStores } from "./stores.js";

const SHORTEST_PASSPHRASE = 8;

const passphrase = byId("passphrase", HTMLInputElement);
const again = byId("passphrase-again", HTMLInputElement);

/** One file, and one more for each earlier store that holds somebody whom the files so far lack. */
async function saveFiles() {
  const saved = new Set();
  const files = [];
  for (const { method, faces } of openStores()) {
    const names = await faces.names();
    if (names.every((name) => saved.has(name))) continue;
    for (const name of names) saved.add(name);
    const name = method === USUAL ? "people.ownface" : `people-${method}.ownface`;
    files.push({ name, bytes: await faces.save({ passphrase: passphrase.value }) });
  }
  return files;
}

async function exportPeople() {
  const text = "The file holds everyone, with any pictures that are kept. Without the passphrase, nobody can open it.";
  Object.assign(passphrase, { autocomplete: "new-password", required: true, minLength: SHORTEST_PASSPHRASE });
  await ask({ title: "Export people", text, action: "Export", fields: [passphrase, again] }, async (commit) => {
    if (passphrase.value !== again.value) throw new Error("The two passphrases differ.");
    const files = await saveFiles();
    commit();
    for (const { name, bytes } of files) download(name, bytes);
  });
}

/** @param {File} file */
async function readGallery(file) {
  const secret = { passphrase: passphrase.value || undefined, gallery: await file.arrayBuffer() };
  // A gallery reopens with its own method, unless that needs a model.
  const faces = await createRecognizer(secret).catch(async (error) => {
    if (!hasCode(error, "bad-model") || !/sface/i.test(error.message)) throw error;
    return createRecognizer({ ...secret, ...(await optionsFor("neural")) });
  });
  const [names, plain] = await Promise.all([faces.names(), faces.save({ plain: true }), faces.dispose()]);
  return { names, plain, method: faces.modelId.startsWith(USUAL) ? USUAL : choiceOf(faces) };
}

/**
 * @param {unknown} error
 * @param {File} file
 */
function explained(error, file) {
  const [clash] = hasCode(error, "clash") ? Object(error).clashes : [];
  if (clash) {
    const { name, enrolledAs } = clash;
    const problem = enrolledAs
      ? `The file's ${name} is called ${enrolledAs} here. Give them the same name here first.`
      : `The file's ${name} is not the ${name} here. Rename the one here first.`;
    return new Error(`${problem} Nothing was imported.`);
  }
  if (hasCode(error, "bad-gallery")) return new Error(`${file.name} is damaged, or was not exported by this page.`);
  return hasCode(error, "wrong-key") ? new Error("That is not this file's passphrase.") : error;
}

/** @param {File} file */
async function importPeople(file) {
  const text = `Type the passphrase that ${file.name} was exported with. Leave it empty if the file has none.`;
  Object.assign(passphrase, { autocomplete: "current-password", required: false, minLength: 0 });
  await ask({ title: "Import people", text, action: "Import", fields: [passphrase] }, async (commit) => {
    try {
      const { names, plain, method } = await readGallery(file);
      commit();
      await roster.change(async () => (await openStore(method)).import(plain));
      // No other method can read such a file's people.
      if (method !== USUAL) await roster.useMethod(method);
      tell(`Imported ${counted(names.length, "person", "people")}.`);
    } catch (error) {
      throw explained(error, file);
    }
  });
}

export function startBackup() {
  byId("export").addEventListener("click", exportPeople);
  onFiles("import", "gallery-file", ([file]) => file && importPeople(file));
}
