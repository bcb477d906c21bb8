// When a page opens, brings back what this tab did with its code. The editor is fetched only if it is needed.

import { all, one } from "../lib/dom.js";
import { isEmpty, recallCode } from "./code-record.js";

/** @typedef {import("./figure.js").Figure} Figure */

/** The cards that templates/challenge.html wrote for a figure.
 * @param {Figure} figure @returns {{card: HTMLElement, challenge: Challenge}[]} */
export const challengesOf = (figure) =>
  all(document, ".challenge")
    .map((card) => ({ card, challenge: JSON.parse(one(card, "[data-challenge]").dataset.challenge ?? "") }))
    .filter(({ challenge }) => challenge.figure === figure.id);

/** @param {Figure} figure */
export function tickSolved(figure) {
  const { solved } = recallCode(figure);
  for (const { card, challenge } of challengesOf(figure))
    one(card, ".outcome").textContent = solved.includes(challenge.title) ? "✓ Solved" : "";
}

/** Whether this tab left the figure with edited code in use, or in sight. @param {Figure} figure */
export function wasEditing(figure) {
  const { draft, ran, open } = recallCode(figure);
  return !isEmpty(draft) && (ran || open);
}
