// A gallery in IndexedDB: a log of encrypted records, one for each enrolment, that several tabs share.
import { type DBSchema, deleteDB, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { describeError, OwnfaceError } from "../error.js";
import { expect } from "../run-options.js";
import { AES, type Bytes, decrypt, encrypt, subtle } from "./cipher.js";

/** Neither can be exported. `naming` hides whose record is whose, yet lets `forget` find them. */
interface Keys {
  cipher: CryptoKey;
  naming: CryptoKey;
}

interface Schema extends DBSchema {
  keys: { key: "keys"; value: Keys };
  /** Changes whenever records go, which tells other tabs to read all again. */
  revision: { key: "revision"; value: string };
  records: { key: number; value: { person: ArrayBuffer; sealed: Bytes }; indexes: { person: ArrayBuffer } };
}

const TABLES = ["keys", "revision", "records"] as const;
type Writing = IDBPTransaction<Schema, typeof TABLES, "readwrite">;

/** What a copy in memory must do to catch up: start afresh or not, then add these plain galleries. */
export interface Changes {
  afresh: boolean;
  records: Bytes[];
}

export class Store {
  readonly #name: string;
  #database: Promise<IDBPDatabase<Schema>> | undefined;
  /** What the copy in memory has seen. */
  #seen: { revision?: string | undefined; keys?: Keys | undefined; last: number } = { last: 0 };

  constructor(name: string) {
    expect(typeof name === "string" && name !== "", "`store`", name, "a name");
    if (typeof indexedDB === "undefined") {
      throw new OwnfaceError(
        "unsupported",
        "`store` needs a browser's IndexedDB. Elsewhere, use `save` and `gallery`.",
      );
    }
    subtle();
    this.#name = `ownface:${name}`;
  }

  /** Hands `apply` what has changed since the last time that it succeeded. */
  async pull(apply: (changes: Changes) => void | Promise<void>): Promise<void> {
    const { afresh, seen, rows } = await this.#guard(async () => {
      const reading = (await this.#open()).transaction(TABLES);
      const revision = await reading.objectStore("revision").get("revision");
      const afresh = revision !== this.#seen.revision;
      const after = afresh ? 0 : this.#seen.last;
      const range = IDBKeyRange.lowerBound(after, true);
      const [keys, ids, rows] = await Promise.all([
        afresh ? reading.objectStore("keys").get("keys") : this.#seen.keys,
        reading.objectStore("records").getAllKeys(range),
        reading.objectStore("records").getAll(range),
      ]);
      return { afresh, rows, seen: { revision, keys, last: ids.at(-1) ?? after } };
    });
    const open = async ({ person, sealed }: Schema["records"]["value"]) => {
      const plain = seen.keys && sealed instanceof Uint8Array && (await decrypt(seen.keys.cipher, sealed, person));
      if (plain) return plain;
      const message = "The stored gallery is damaged, and was left as it is. To start again, call eraseStore(name).";
      throw new OwnfaceError("bad-gallery", message);
    };
    await apply({ afresh, records: await Promise.all(rows.map(open)) });
    this.#seen = seen;
  }

  /** Runs `work` while no other tab writes. Inside it, `pull` first, and then `append` or `remove`. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return navigator.locks.request(this.#name, work);
  }

  /** Stores each person's plain gallery, all or none. They are on disk when it resolves. */
  async append(people: [name: string, plain: Bytes][]): Promise<void> {
    const keys = this.#seen.keys ?? (await newKeys());
    const revision = this.#seen.revision ?? crypto.randomUUID();
    const sealOne = async ([name, plain]: [string, Bytes]) => {
      const person = await tag(keys, name);
      return { person, sealed: await encrypt(keys.cipher, plain, person) };
    };
    const rows = await Promise.all(people.map(sealOne));
    const ids = await this.#write(async (writing) => {
      if (!this.#seen.keys) await writing.objectStore("keys").add(keys, "keys");
      if (!this.#seen.revision) await writing.objectStore("revision").add(revision, "revision");
      return Promise.all(rows.map((row) => writing.objectStore("records").add(row)));
    });
    this.#seen = { revision, keys, last: ids.at(-1) ?? this.#seen.last };
  }

  /** Deletes all of a person's records. */
  async remove(name: string): Promise<void> {
    if (!this.#seen.keys) return;
    const [person, revision] = [await tag(this.#seen.keys, name), crypto.randomUUID()];
    await this.#write(async (writing) => {
      const records = writing.objectStore("records");
      await Promise.all((await records.index("person").getAllKeys(person)).map((id) => records.delete(id)));
      await writing.objectStore("revision").put(revision, "revision");
    });
    this.#seen.revision = revision;
  }

  /** Deletes the database with its keys, even if it cannot be opened. */
  async erase(): Promise<void> {
    await this.exclusively(() => this.#guard(() => deleteDB(this.#name)));
    this.#seen = { last: 0 };
  }

  close(): void {
    this.#database?.then((database) => database.close()).catch(() => {});
    this.#database = undefined;
  }

  #open(): Promise<IDBPDatabase<Schema>> {
    this.#database ??= openDB<Schema>(this.#name, 1, {
      upgrade(database) {
        database.createObjectStore("keys");
        database.createObjectStore("revision");
        database.createObjectStore("records", { autoIncrement: true }).createIndex("person", "person");
      },
      // Someone is erasing it. The next call opens it again, and finds it empty.
      blocking: () => this.close(),
      terminated: () => this.close(),
    });
    return this.#database;
  }

  #write<T>(work: (writing: Writing) => Promise<T>): Promise<T> {
    return this.#guard(async () => {
      const writing = (await this.#open()).transaction(TABLES, "readwrite", { durability: "strict" });
      // Records under keys that were wiped with the site's data could never be read.
      const unchanged = async () => {
        if ((await writing.objectStore("revision").get("revision")) === this.#seen.revision) return;
        throw new Error("it was cleared meanwhile");
      };
      return (await Promise.all([unchanged().then(() => work(writing)), writing.done]))[0];
    });
  }

  async #guard<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (cause) {
      this.close();
      const { name } = Object(cause) as Error;
      if (name === "VersionError") {
        throw new OwnfaceError("bad-gallery", "The store was written by a newer ownface. Upgrade ownface.", { cause });
      }
      const fix = name === "QuotaExceededError" ? "It is full: free some space" : "Check that this site may store data";
      const message = `The browser's storage failed (${describeError(cause) || name}), and nothing was changed. ${fix}, and try again.`;
      throw new OwnfaceError("storage", message, { cause });
    }
  }
}

const newKeys = async (): Promise<Keys> => ({
  cipher: await subtle().generateKey(AES, false, ["encrypt", "decrypt"]),
  naming: await subtle().generateKey({ name: "HMAC", hash: "SHA-256" }, false, ["sign"]),
});

const tag = ({ naming }: Keys, name: string) => subtle().sign("HMAC", naming, new TextEncoder().encode(name));
