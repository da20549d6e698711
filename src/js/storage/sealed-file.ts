// A saved gallery under a passphrase or a key. docs/storage.md gives the layout.
import { OwnfaceError } from "../error.js";
import { copyBytes, expect } from "../run-options.js";
import { AES, type Bytes, decrypt, encrypt, joined, randomBytes, subtle } from "./cipher.js";

/** What locks a saved gallery. Give one of the two. */
export interface Secret {
  passphrase?: string | undefined;
  /** 32 random bytes, or an AES-GCM `CryptoKey`. */
  key?: Uint8Array | CryptoKey | undefined;
}

const MAGIC = "OWNFACEe";
const VERSION = 1;
const KINDS = ["key", "passphrase"] as const;
const SALT_BYTES = 16;
const HEADER_BYTES = MAGIC.length + 3 + SALT_BYTES;
const CHECKSUM_BYTES = 32;
/** Fixed by the format version, so that a file cannot ask for hours of work. */
const ITERATIONS = 600_000;

const utf8 = (text: string) => new TextEncoder().encode(text);
const checksum = async (bytes: Bytes) => new Uint8Array(await subtle().digest("SHA-256", bytes));

/** A copy that the caller can no longer change, say by wiping the key as soon as the call returns. */
export const held = ({ passphrase, key }: Secret): Secret => ({
  passphrase,
  key: ArrayBuffer.isView(key) ? copyBytes(key, "`key`") : key,
});

/** Which of the two a caller gave, if either. */
export function kindOf({ passphrase, key }: Secret): (typeof KINDS)[number] | undefined {
  if (passphrase !== undefined) {
    if (typeof passphrase !== "string" || passphrase === "" || key !== undefined) {
      // The value stays out of the message, which may be logged.
      throw new OwnfaceError(
        "bad-option",
        "`passphrase` must be a string that is not empty, and cannot go with `key`.",
      );
    }
    return "passphrase";
  }
  if (key === undefined) return undefined;
  const isKey = ArrayBuffer.isView(key) ? key?.byteLength === 32 : key?.algorithm?.name === AES.name;
  expect(isKey, "`key`", Object(key), "32 bytes or an AES-GCM CryptoKey");
  return "key";
}

async function keyFor({ passphrase, key }: Secret, salt: Bytes, usage: "encrypt" | "decrypt"): Promise<CryptoKey> {
  if (ArrayBuffer.isView(key)) return subtle().importKey("raw", key as Bytes, AES, false, [usage]);
  if (key) {
    expect(key.usages.includes(usage), "The key's usages", key.usages.join(), `to include "${usage}"`);
    return key;
  }
  // The same passphrase can be typed in two Unicode forms.
  const material = await subtle().importKey("raw", utf8(`${passphrase}`.normalize()), "PBKDF2", false, ["deriveKey"]);
  const stretch = { name: "PBKDF2", hash: "SHA-256", salt, iterations: ITERATIONS };
  return subtle().deriveKey(stretch, material, AES, false, [usage]);
}

export async function seal(plain: Bytes, secret: Secret): Promise<Bytes> {
  const salt = randomBytes(SALT_BYTES);
  const header = joined(utf8(MAGIC), Uint8Array.of(VERSION, 0, Number(kindOf(secret) === "passphrase")), salt);
  const body = joined(header, await encrypt(await keyFor(secret, salt, "encrypt"), plain, header));
  return joined(body, await checksum(body));
}

/** The plain gallery. A plain file is returned as it is, unless the caller expects an encrypted one. */
export async function unseal(file: Bytes, secret: Secret): Promise<Bytes> {
  const given = kindOf(secret);
  if (String.fromCharCode(...file.subarray(0, MAGIC.length)) !== MAGIC) {
    if (!given) return file;
    // Otherwise anyone who could replace the file could enrol themselves without knowing the secret.
    const message = `A ${given} was given, but this is not an encrypted gallery. If it was saved with { plain: true }, leave the ${given} out.`;
    throw new OwnfaceError("bad-gallery", message);
  }
  // The tag alone could not tell a damaged file from a wrong secret.
  const body = file.subarray(0, -CHECKSUM_BYTES);
  if (body.length < HEADER_BYTES || `${await checksum(body)}` !== `${file.subarray(body.length)}`) {
    throw new OwnfaceError(
      "bad-gallery",
      "The gallery is damaged: it is cut short or altered. Restore it from a copy.",
    );
  }
  const fields = new DataView(body.buffer, body.byteOffset + MAGIC.length);
  const [version, kind] = [fields.getUint16(0, true), KINDS[fields.getUint8(2)]];
  if (version !== VERSION || !kind) {
    const message = `The gallery has format version ${version}, and this release reads version ${VERSION}. Upgrade ownface.`;
    throw new OwnfaceError("bad-gallery", message);
  }
  if (given !== kind) throw new OwnfaceError("wrong-key", `The gallery is encrypted. Pass its \`${kind}\`.`);
  const header = body.subarray(0, HEADER_BYTES);
  const key = await keyFor(secret, header.subarray(-SALT_BYTES), "decrypt");
  const plain = await decrypt(key, body.subarray(HEADER_BYTES), header);
  if (!plain) throw new OwnfaceError("wrong-key", `That is not the ${kind} that this gallery was saved with.`);
  return plain;
}
