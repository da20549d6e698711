import { fetchPhoto, scenario } from "./scenario.js";

addEventListener("message", async ({ data }) => postMessage(await scenario(fetchPhoto, data ?? undefined)));
