// Saving a figure as a file. The code for each kind is fetched when it is first wanted.

import { all, make } from "../lib/dom.js";
import { Problem } from "../lib/problem.js";

/** @typedef {import("./snapshot.js").Snapshot} Snapshot */

/** @type {Record<string, (shot: Snapshot) => Promise<Blob>>} */
const KINDS = {
  png: async (shot) => (await import("./picture.js")).png(shot),
  svg: async (shot) => (await import("./picture.js")).svg(shot),
  csv: async (shot) => (await import("./csv.js")).csv(shot),
};

/** @param {Snapshot} shot @param {string} kind @returns {Promise<string>} what happened, in words */
async function save(shot, kind) {
  try {
    const href = URL.createObjectURL(await KINDS[kind](shot));
    const download = `glass-loom-${shot.instrument}.${kind}`;
    make("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return `Look for ${download} in your downloads.`;
  } catch (error) {
    if (error instanceof Problem) return error.message;
    return "The file could not be made. Check your connection, then reload the page. Your place is kept.";
  }
}

/** Wake the `data-save` buttons in `part`, which report to `status`.
 * @param {HTMLElement} part @param {HTMLElement} status @param {Snapshot} shot */
export function listenForSaves(part, status, shot) {
  for (const button of all(part, "[data-save]")) {
    button.onclick = async () => {
      status.textContent = "Making the file…";
      status.textContent = await save(shot, button.dataset.save ?? "");
    };
  }
}
