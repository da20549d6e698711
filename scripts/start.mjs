// Serves the demo on loopback. PORT chooses the port.
import { serveDemo } from "./lib/demo.mjs";
import { at } from "./lib/shell.mjs";
import { writeSite } from "./lib/site.mjs";

// A browser keeps enrolled people by port, so the choice is steady and not random.
const USUAL_PORTS = Array.from({ length: 20 }, (_, index) => 8080 + index);

function stop(message) {
  console.error(message);
  process.exit(1);
}

async function serveOnFirstFree(folder, ports) {
  for (const port of ports) {
    try {
      return await serveDemo(folder, { port });
    } catch (error) {
      if (error.code !== "EADDRINUSE" && error.code !== "EACCES") throw error;
      console.error(`Port ${port} is ${error.code === "EACCES" ? "not allowed" : "in use"}.`);
    }
  }
  stop("Set PORT to a free port, or to 0 for any.");
}

const { PORT } = process.env;
if (PORT && !(/^\d+$/.test(PORT) && PORT < 65536)) stop(`PORT is "${PORT}". Set it to a number from 0 to 65535.`);

await writeSite(at("site"));
const { url } = await serveOnFirstFree(at("site"), PORT ? [Number(PORT)] : USUAL_PORTS);
console.log(`ownface is running at ${url}\nPress Ctrl+C to stop.`);
