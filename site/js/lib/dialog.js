// A box over the page, which is gone once it is closed.

import { make, one } from "./dom.js";

/** @param {string} title @param {string} markup our own, never a reader's text */
export function openDialog(title, markup) {
  const dialog = make("dialog");
  dialog.innerHTML = `<header><h2></h2><button type="button">Close</button></header>${markup}`;
  dialog.ariaLabel = one(dialog, "h2").textContent = title;
  dialog.setAttribute("closedby", "any");
  one(dialog, "header button").onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  one(document, "#page").append(dialog);
  dialog.showModal();
  return dialog;
}
