// Writes the demo to site/, for any static host. It holds no photo and no neural model.
import { at } from "./lib/shell.mjs";
import { writeSite } from "./lib/site.mjs";

await writeSite(at("site"));
console.log(`The site is in ${at("site")}`);
