// A store's IndexedDB database: its tables, its connection, and what its failures mean to a user.
import { type DBSchema, deleteDB, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { describeError, OwnfaceError } from "../error.js";
import type { Bytes } from "./cipher.js";

/** Neither can be exported. `naming` hides whose record is whose, yet lets `forget` find them. */
export interface Keys {
  cipher: CryptoKey;
  naming: CryptoKey;
}

export interface Row {
  person: ArrayBuffer;
  sealed: Bytes;
}

interface Schema extends DBSchema {
  keys: { key: "keys"; value: Keys };
  /** `revision` changes whenever records go or change. `seeded` is sealed, and lists what a `gallery` brought. */
  revision: { key: "revision" | "seeded"; value: string | Bytes };
  records: { key: number; value: Row; indexes: { person: ArrayBuffer } };
}

const TABLES = ["keys", "revision", "records"] as const;
/** Safari is reported to drop connections, and to read keys as `null`, for a moment. */
const RETRY_DELAYS_MS = [20, 200];

export type Reading = IDBPTransaction<Schema, typeof TABLES, "readonly">;
export type Writing = IDBPTransaction<Schema, typeof TABLES, "readwrite">;

export class Database {
  readonly name: string;
  #connection: Promise<IDBPDatabase<Schema>> | undefined;

  constructor(store: string) {
    this.name = `ownface:${store}`;
  }

  /** A read that fails is tried again on a new connection. */
  async read<T>(work: (reading: Reading) => Promise<T>): Promise<T> {
    const attempt = async () => {
      const reading = (await this.#open()).transaction(TABLES);
      return (await Promise.all([work(reading), reading.done]))[0];
    };
    for (const delay of RETRY_DELAYS_MS) {
      try {
        return await attempt();
      } catch {
        this.close();
        await new Promise((resolve) => setTimeout(resolve, delay));
      }
    }
    return this.#explaining(attempt);
  }

  /** All or none, and on disk when it resolves. */
  write<T>(work: (writing: Writing) => Promise<T>): Promise<T> {
    return this.#explaining(async () => {
      const writing = (await this.#open()).transaction(TABLES, "readwrite", { durability: "strict" });
      // Otherwise the requests made before a failure of `work` itself would be committed.
      const undo = (error: unknown) => {
        if (!writing.error) writing.abort();
        throw error;
      };
      const working = work(writing).catch(undo);
      const [worked, done] = await Promise.allSettled([working, writing.done]);
      if (done.status === "rejected" && writing.error) throw writing.error;
      if (worked.status === "rejected") throw worked.reason;
      if (done.status === "rejected") throw done.reason;
      return worked.value;
    });
  }

  /** Works even if the database cannot be opened. */
  delete(): Promise<void> {
    return this.#explaining(() => deleteDB(this.name));
  }

  close(): void {
    this.#connection?.then((connection) => connection.close()).catch(() => {});
    this.#connection = undefined;
  }

  #open(): Promise<IDBPDatabase<Schema>> {
    this.#connection ??= openDB<Schema>(this.name, 1, {
      upgrade(database) {
        database.createObjectStore("keys");
        database.createObjectStore("revision");
        database.createObjectStore("records", { autoIncrement: true }).createIndex("person", "person");
      },
      // Someone is erasing it. The next call opens it again, and finds it empty.
      blocking: () => this.close(),
      terminated: () => this.close(),
    });
    return this.#connection;
  }

  async #explaining<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (cause) {
      this.close();
      const { name } = Object(cause) as Error;
      if (name === "VersionError") {
        throw new OwnfaceError("bad-gallery", "The store was written by a newer ownface. Upgrade ownface.", { cause });
      }
      const fix =
        name === "QuotaExceededError"
          ? "It is full: free some space"
          : "Check that this site may store data, reload the page";
      const message = `The browser's storage failed (${describeError(cause) || name}), and nothing was changed. ${fix}, and try again.`;
      throw new OwnfaceError("storage", message, { cause });
    }
  }
}
