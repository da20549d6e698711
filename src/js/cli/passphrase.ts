import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { OwnfaceError } from "../error.js";
import { readBytes } from "./files.js";

export const PASSPHRASE_VARIABLE = "OWNFACE_PASSPHRASE";

/** The passphrase from a file or the environment. No option takes it directly, since others can list arguments. */
export async function givenPassphrase(file: string | undefined): Promise<string | undefined> {
  if (file === undefined) return process.env[PASSPHRASE_VARIABLE] || undefined;
  const passphrase = new TextDecoder().decode(await readBytes(file)).replace(/\r?\n$/, "");
  if (!passphrase) throw new OwnfaceError("bad-option", `${file} is empty. Put the passphrase in it.`);
  return passphrase;
}

/** Asks on the terminal, without echo: twice if `isNew`, since a slip would lock the gallery for good. */
export async function askPassphrase(gallery: string, isNew: boolean): Promise<string> {
  if (!process.stdin.isTTY) {
    const ways = `Set ${PASSPHRASE_VARIABLE} or use --passphrase-file`;
    throw isNew
      ? new OwnfaceError("bad-option", `A new gallery needs a passphrase. ${ways}; or use --plain for no encryption.`)
      : new OwnfaceError("wrong-key", `${gallery} is encrypted. ${ways}.`);
  }
  const silent = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: silent, terminal: true });
  const lines = terminal[Symbol.asyncIterator]();
  const ask = async (prompt: string): Promise<string> => {
    process.stderr.write(prompt);
    const { value } = await lines.next();
    process.stderr.write("\n");
    if (!value) throw new OwnfaceError("bad-option", "No passphrase was given.");
    return value;
  };
  try {
    const passphrase = await ask(isNew ? "Passphrase for the new gallery: " : "Passphrase: ");
    if (isNew && passphrase !== (await ask("Again: "))) {
      throw new OwnfaceError("bad-option", "The two passphrases differ. Nothing was written.");
    }
    return passphrase;
  } finally {
    terminal.close();
  }
}
