// Offers the drafts that are not in the editor. Nothing that they hold is shown until the reader asks.

import { make, one } from "../lib/dom.js";

/** @typedef {import("./drafts.js").Spare} Spare */
/** @typedef {{open: (spare: Spare) => void, remove: (spare: Spare) => void}} Actions */

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {Spare} spare @param {Actions} actions */
function row(spare, { open, remove }) {
  const { draft, own, time } = spare;
  const what = `${Object.keys(draft).join(" and ")}${time ? ` (${WHEN.format(time)})` : ""}`;
  const [words, label] = own
    ? [`Your changes to ${what}.`, "Bring my changes back"]
    : [`A draft of ${what}, from another tab or visit. Is it yours?`, "Open this draft"];
  return make(
    "li",
    {},
    make("span", {}, words),
    make("button", { type: "button", onclick: () => open(spare) }, label),
    make("button", { type: "button", onclick: () => remove(spare) }, "Delete"),
  );
}

/** @param {HTMLElement} details @param {Spare[]} spares @param {Actions} actions */
export function listDrafts(details, spares, actions) {
  details.hidden = !spares.length;
  one(details, "summary").textContent = `Drafts on this device (${spares.length})`;
  one(details, "ul").replaceChildren(...spares.map((spare) => row(spare, actions)));
}
