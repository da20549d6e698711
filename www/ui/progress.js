// A progress bar with a Cancel button, for one job at a time.
import { byId, latestOnly, setText } from "./dom.js";

/** @typedef {{ signal: AbortSignal, report: (text: string, done?: number, total?: number) => void }} Job */

/** @param {string} id */
export function progressBar(id) {
  const panel = byId(id);
  const [caption, bar, button] = [
    panel.querySelector("span"),
    panel.querySelector("progress"),
    panel.querySelector("button"),
  ];
  if (!caption || !bar || !button) throw new Error(`#${id} is not a progress bar.`);
  const nextJob = latestOnly();

  function cancel() {
    nextJob();
    panel.hidden = true;
  }
  button.addEventListener("click", () => {
    cancel();
    // The button has gone, and the keyboard's place would go with it.
    /** @type {HTMLElement | null | undefined} */ (panel.parentElement?.querySelector(".primary"))?.focus();
  });

  return {
    cancel,
    /**
     * Cancels the job before, and runs this one.
     * @param {(job: Job) => Promise<void>} work
     */
    async run(work) {
      const signal = nextJob();
      /** @type {Job["report"]} */
      const report = (text, done, total) => {
        if (signal.aborted) return;
        setText(caption, text);
        if (total) Object.assign(bar, { max: total, value: done });
        else bar.removeAttribute("value");
      };
      report("Starting");
      panel.hidden = false;
      try {
        await work({ signal, report });
      } catch (error) {
        signal.throwIfAborted();
        throw error;
      } finally {
        if (!signal.aborted) panel.hidden = true;
      }
    },
  };
}
