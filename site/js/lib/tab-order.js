// A box that pops up for some control may stand far from it in the page. Tab takes it as coming next.

import { all } from "./dom.js";

/** Handle one key, as if `box` stood straight after `origin`.
 * @param {KeyboardEvent} event @param {HTMLElement} origin @param {HTMLElement} box */
export function tabThrough(event, origin, box) {
  const stops = all(box, "a[href], button").filter((stop) => stop.getClientRects().length);
  const { key, shiftKey, target } = event;
  if (key !== "Tab" || !stops.length) return;
  if (target === origin && !shiftKey) {
    event.preventDefault();
    stops[0].focus();
  } else if (shiftKey ? target === stops[0] || target === box : target === stops.at(-1)) {
    origin.focus();
    if (shiftKey) event.preventDefault(); // otherwise the browser moves on from there
  }
}
