// A gallery in IndexedDB: a log of encrypted records, each a saved gallery of one person, that several tabs share.
import { OwnfaceError } from "../error.js";
import { expect } from "../run-options.js";
import { AES, type Bytes, decrypt, encrypt, subtle } from "./cipher.js";
import { Database, type Keys, type Row, type Writing } from "./database.js";

/** What a copy in memory must do to catch up: start afresh or not, then add these plain galleries. */
export interface Changes {
  afresh: boolean;
  records: Bytes[];
}

/** One change to the store. */
export interface Update {
  /** People whose records go. The first new record takes the place of the first of those. */
  replaced: string[];
  records: [name: string, plain: Bytes][];
  /** The ids of all the samples that the option `gallery` has brought. */
  seeded?: string | undefined;
}

/** How many of a store's records were sound, and how many were not. */
export interface Repair {
  kept: number;
  lost: number;
}

const utf8 = (text: string) => new TextEncoder().encode(text);
const SEEDED = utf8("seeded");

export class Store {
  readonly #database: Database;
  /** What the copy in memory has seen. */
  #seen: { revision?: unknown; keys?: Keys | undefined; last: number } = { last: 0 };

  constructor(name: string) {
    expect(typeof name === "string" && name !== "", "`store`", name, "a name");
    if (typeof indexedDB === "undefined") {
      throw new OwnfaceError(
        "unsupported",
        "`store` needs a browser's IndexedDB. Elsewhere, use `save` and `gallery`.",
      );
    }
    subtle();
    this.#database = new Database(name);
  }

  /** Hands `apply` what has changed since the last time that it succeeded. */
  async pull(apply: (changes: Changes) => void | Promise<void>): Promise<void> {
    const { afresh, seen, rows } = await this.#readNew();
    const opened = await Promise.all(rows.map((row) => open(seen.keys, row)));
    const records = opened.filter((plain) => plain !== undefined);
    if (records.length < rows.length) {
      const message = `${rows.length - records.length} of the store's ${rows.length} records cannot be read, and nothing was changed. repairStore(name) keeps the others, and says what was lost.`;
      throw new OwnfaceError("bad-gallery", message);
    }
    await apply({ afresh, records });
    this.#seen = seen;
  }

  /** Runs `work` while no other tab writes. Inside it, `pull` first, and then `update`. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return navigator.locks.request(this.#database.name, work);
  }

  /** What the last `update` with `seeded` gave. */
  async seeded(): Promise<string> {
    const sealed = await this.#database.read((reading) => reading.objectStore("revision").get("seeded"));
    const { keys } = this.#seen;
    const plain = keys && sealed instanceof Uint8Array ? await decrypt(keys.cipher, sealed, SEEDED) : undefined;
    return new TextDecoder().decode(plain);
  }

  /** All or none, and on disk when it resolves. */
  async update({ replaced, records, seeded }: Update): Promise<void> {
    const keys = this.#seen.keys ?? (await newKeys());
    const sealOne = async ([name, plain]: [string, Bytes]): Promise<Row> => {
      const person = await tag(keys, name);
      return { person, sealed: await encrypt(keys.cipher, plain, person) };
    };
    const [rows, leaving, seededList] = await Promise.all([
      Promise.all(records.map(sealOne)),
      Promise.all(replaced.map((name) => tag(keys, name))),
      seeded === undefined ? undefined : encrypt(keys.cipher, utf8(seeded), SEEDED),
    ]);
    const findLeaving = (writing: Writing) =>
      Promise.all(leaving.map((person) => writing.objectStore("records").index("person").getAllKeys(person)));
    if (rows.length === 0 && !seededList) return this.#delete(async (writing) => (await findLeaving(writing)).flat());

    const revision = (leaving.length ? undefined : this.#seen.revision) ?? crypto.randomUUID();
    const ids = await this.#write(async (writing) => {
      const [table, old] = [writing.objectStore("records"), (await findLeaving(writing)).flat()];
      await Promise.all([
        this.#seen.keys ?? writing.objectStore("keys").add(keys, "keys"),
        revision === this.#seen.revision || writing.objectStore("revision").put(`${revision}`, "revision"),
        seededList && writing.objectStore("revision").put(seededList, "seeded"),
        ...old.map((id) => table.delete(id)),
      ]);
      return Promise.all(rows.map((row, index) => table.add(row, index ? undefined : old[0])));
    });
    this.#seen = { revision, keys, last: Math.max(this.#seen.last, ids.at(-1) ?? 0) };
  }

  /** Deletes a person's records, even if others are damaged. */
  forget(name: string): Promise<void> {
    return this.exclusively(async () => {
      this.#seen = (await this.#readNew()).seen;
      if (this.#seen.keys) await this.update({ replaced: [name], records: [] });
    });
  }

  /** Deletes the records that cannot be read, and no others. */
  repair(): Promise<Repair> {
    return this.exclusively(async () => {
      const { seen, ids, rows } = await this.#readNew();
      const opened = await Promise.all(rows.map((row) => open(seen.keys, row)));
      const damaged = ids.filter((_, index) => !opened[index]);
      this.#seen = seen;
      if (damaged.length) await this.#delete(async () => damaged);
      return { kept: rows.length - damaged.length, lost: damaged.length };
    });
  }

  /** Deletes the database with its keys. */
  async erase(): Promise<void> {
    await this.exclusively(() => this.#database.delete());
    this.#seen = { last: 0 };
  }

  close(): void {
    this.#database.close();
  }

  #readNew() {
    return this.#database.read(async (reading) => {
      const revision = await reading.objectStore("revision").get("revision");
      // With no revision, nothing tells what has changed.
      const afresh = revision === undefined || revision !== this.#seen.revision;
      const after = afresh ? 0 : this.#seen.last;
      const range = IDBKeyRange.lowerBound(after, true);
      const [keys, ids, rows] = await Promise.all([
        afresh ? reading.objectStore("keys").get("keys") : this.#seen.keys,
        reading.objectStore("records").getAllKeys(range),
        reading.objectStore("records").getAll(range),
      ]);
      const isLacking = keys === undefined ? rows.length > 0 : !(keys?.cipher && keys.naming);
      if (isLacking) throw new Error("it did not give the store's keys");
      return { afresh, ids, rows, seen: { revision, keys, last: ids.at(-1) ?? after } };
    });
  }

  /** A full disk refuses any transaction that adds, so this one only deletes, and the revision is put back apart. */
  async #delete(find: (writing: Writing) => Promise<number[]>): Promise<void> {
    await this.#write(async (writing) => {
      await Promise.all((await find(writing)).map((id) => writing.objectStore("records").delete(id)));
      await writing.objectStore("revision").delete("revision");
    });
    this.#seen.revision = undefined;
    const revision = crypto.randomUUID();
    const putting = this.#write((writing) => writing.objectStore("revision").put(revision, "revision"));
    this.#seen.revision = await putting.then(
      () => revision,
      () => undefined,
    );
  }

  #write<T>(work: (writing: Writing) => Promise<T>): Promise<T> {
    return this.#database.write(async (writing) => {
      const [revision, keys] = await Promise.all([
        writing.objectStore("revision").get("revision"),
        writing.objectStore("keys").count(),
      ]);
      // Records under keys that were wiped with the site's data could never be read.
      if (revision !== this.#seen.revision || (this.#seen.keys && !keys)) throw new Error("it was cleared meanwhile");
      return work(writing);
    });
  }
}

const newKeys = async (): Promise<Keys> => ({
  cipher: await subtle().generateKey(AES, false, ["encrypt", "decrypt"]),
  naming: await subtle().generateKey({ name: "HMAC", hash: "SHA-256" }, false, ["sign"]),
});

const tag = ({ naming }: Keys, name: string) => subtle().sign("HMAC", naming, utf8(name));

/** Nothing for a row that was altered. */
const open = async (keys: Keys | undefined, row: Row | null) =>
  keys && row?.sealed instanceof Uint8Array ? decrypt(keys.cipher, row.sealed, row.person) : undefined;
