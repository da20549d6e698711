// Installs the service worker, and says when the page can do without the network.
import { button, byId } from "./dom.js";
import { warn } from "./notices.js";

/** Once a newer build has taken over, the files that this page has not yet loaded are gone. */
async function offerUpdate() {
  const page = await (await fetch("./")).text();
  const build = /build\/\w+\//.exec(import.meta.url)?.[0] ?? "";
  if (page.includes(build)) return;
  warn(
    "This page has been updated.",
    button("Reload", () => location.reload()),
  );
}

export async function keepOffline() {
  try {
    const { serviceWorker } = navigator;
    const showState = () => {
      if (serviceWorker.controller) byId("offline").textContent = "Ready to work offline.";
    };
    showState();
    serviceWorker.addEventListener("controllerchange", showState);
    serviceWorker.addEventListener("controllerchange", offerUpdate);
    await serviceWorker.register("service-worker.js");
  } catch {
    // Insecure pages and some private windows have no service workers. The page then needs the network.
  }
}
