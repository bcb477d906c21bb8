// The files that a reader has changed for one figure. They stay on this device.

import { ifStorage, keepLocally } from "../lib/storage.js";

/** Whole files, each with the version of the original that it began from.
 * @typedef {Sources["files"]} Draft */

/** Drafts outlast a change of chapter even where storage is denied. @type {Map<string, Draft>} */
const held = new Map();

/** @param {string} figure its id */
export const draftKey = (figure) =>
  `glassloom draft ${location.pathname.replace(/index\.html$/, "")}#${figure}`;

/** @param {string} key @returns {Draft} */
export function loadDraft(key) {
  const draft = held.get(key) ?? ifStorage(() => JSON.parse(localStorage.getItem(key) ?? "{}")) ?? {};
  return Object.fromEntries(Object.entries(draft).filter(([, file]) => typeof file?.text === "string"));
}

/** @param {string} key @param {Draft} draft @returns {boolean} whether it will survive a reload */
export function saveDraft(key, draft) {
  held.set(key, draft);
  return keepLocally(key, Object.keys(draft).length ? JSON.stringify(draft) : null);
}
