// What this tab remembers of one figure's code. A reload keeps it, and the next pupil's tab does not have it.

import { keep, recall } from "../lib/tab.js";

/** @typedef {import("./figure.js").Figure} Figure */
/** Whole files, each with the version of the original that it began from.
 * @typedef {Sources["files"]} Draft */

/** @typedef {object} CodeRecord
 * @property {Draft} draft what the editor shows
 * @property {string} key where this tab stored that draft on the device, if it has changed it
 * @property {Record<string, Draft>} setAside this tab's other drafts, by their keys
 * @property {boolean} ran whether the draft, just as it is, drew the figure
 * @property {boolean} open whether the panel is showing
 * @property {string} challenge the title of the one in the panel
 * @property {string[]} solved the titles of those that have been solved */

/** @type {CodeRecord} */
const BLANK = { draft: {}, key: "", setAside: {}, ran: false, open: false, challenge: "", solved: [] };

/** @param {Figure} figure */
const keyOf = (figure) => `${figure.record.key} code`;

/** @param {Figure} figure @returns {CodeRecord} */
export const recallCode = (figure) => ({ ...BLANK, ...recall(keyOf(figure)) });

/** @param {Figure} figure @param {Partial<CodeRecord>} changes */
export const keepCode = (figure, changes) => keep(keyOf(figure), { ...recallCode(figure), ...changes });

/** @param {Draft} draft */
export const isEmpty = (draft) => !Object.keys(draft).length;
