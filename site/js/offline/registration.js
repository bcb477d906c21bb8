// Starts and ends this book's service worker.

import { ROOT } from "../downloads/downloads.js";
import { SILENCE } from "../downloads/files.js";
import { Problem } from "../lib/problem.js";

const SCRIPT = "service-worker.js";

/** @returns {Promise<ServiceWorkerRegistration | undefined>} ours, not that of a book in a folder above */
export async function registration() {
  const found = await navigator.serviceWorker?.getRegistration(ROOT);
  return found?.scope === ROOT.href ? found : undefined;
}

/** @param {AbortSignal} signal */
export async function register(signal) {
  if ((await registration())?.active) return;
  await new Promise((resolve, reject) => {
    const fail = () => reject(new Problem(`A download failed (${SCRIPT}). The browser could not start it.`));
    signal.throwIfAborted();
    setTimeout(fail, SILENCE);
    signal.addEventListener("abort", () => reject(signal.reason));
    navigator.serviceWorker.register(new URL(SCRIPT, ROOT)).then(
      ({ installing, waiting }) => {
        const worker = installing ?? waiting;
        if (!worker) return resolve(undefined);
        worker.onstatechange = () => {
          if (worker.state === "activated") resolve(undefined);
          if (worker.state === "redundant") fail();
        };
      },
      (error) => (error.name === "NotSupportedError" ? reject(error) : fail()),
    );
  });
}

/** The root without its slash is beyond a service worker's reach, but browsers remember a host's redirect. */
export function learnRedirect() {
  if (ROOT.pathname !== "/") fetch(ROOT.href.slice(0, -1)).catch(() => {});
}
