import { webcrypto } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { faces } from "./anywhere.js";

await faces.enroll("Ada", ["ada.jpg", new URL("ada.jpg", import.meta.url), await readFile("ada.jpg")]);
const key = await webcrypto.subtle.generateKey({ name: "AES-GCM", length: 256 }, false, ["encrypt"]);
await writeFile("people.ownface", await faces.save({ key }));
// @ts-expect-error: the package must not bring the DOM's types with it.
document.title;
