// AES-256-GCM from WebCrypto, for saved galleries and the store alike.
import { OwnfaceError } from "../error.js";

export type Bytes = Uint8Array<ArrayBuffer>;

export const AES = { name: "AES-GCM", length: 256 };
const NONCE_BYTES = 12;

/** WebCrypto, which browsers offer only to secure pages. */
export function subtle(): SubtleCrypto {
  if (globalThis.crypto?.subtle) return crypto.subtle;
  throw new OwnfaceError("insecure-context", "Encryption needs a secure page. Serve it over HTTPS, or from localhost.");
}

export const randomBytes = (length: number): Bytes => crypto.getRandomValues(new Uint8Array(length));

export function joined(...parts: Uint8Array[]): Bytes {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** A random nonce, then the ciphertext and its tag. The tag also covers `context`. */
export async function encrypt(key: CryptoKey, plain: Bytes, context: BufferSource): Promise<Bytes> {
  const iv = randomBytes(NONCE_BYTES);
  return joined(iv, new Uint8Array(await subtle().encrypt({ ...AES, iv, additionalData: context }, key, plain)));
}

/** Nothing if the key is wrong, or if `sealed` or `context` was altered. */
export function decrypt(key: CryptoKey, sealed: Bytes, context: BufferSource): Promise<Bytes | undefined> {
  const algorithm = { ...AES, iv: sealed.subarray(0, NONCE_BYTES), additionalData: context };
  return subtle()
    .decrypt(algorithm, key, sealed.subarray(NONCE_BYTES))
    .then(
      (plain) => new Uint8Array(plain),
      () => undefined,
    );
}
