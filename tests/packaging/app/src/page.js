import { fetchPhoto, scenario } from "./scenario.js";

globalThis.app = {
  onPage: (options) => scenario(fetchPhoto, options),
  inWorker: (options) =>
    new Promise((resolve) => {
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve({ message: `The app's worker failed: ${message}` });
      worker.postMessage(options);
    }),
};
