// Where the keyboard can stand in a picture.

import { all } from "../lib/dom.js";

/** The parts of a picture that its views are not hiding. @param {Element} picture @param {string} selector */
export const onShow = (picture, selector) => all(picture, selector).filter((part) => !part.closest(".away"));

/** The closest part of the same picture in an arrow's direction.
 * @param {HTMLElement} from @param {[number, number]} arrow */
export function neighbour(from, [dx, dy]) {
  const start = from.getBoundingClientRect();
  const parts = onShow(from.closest("svg") ?? from, "[role=button]");
  const scored = parts.map((part) => {
    const box = part.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2 - start.x - start.width / 2, box.y - start.y];
    const [along, across] = [x * dx + y * dy, Math.abs(x * dy + y * dx)];
    return { part, distance: along > 0.5 && (dy || across < 2) ? along + 3 * across : Infinity };
  });
  const nearest = scored.reduce((a, b) => (b.distance < a.distance ? b : a));
  return nearest.distance < Infinity ? nearest.part : parts[parts.indexOf(from) + dx];
}

/** Each picture is one stop for Tab, and the arrow keys move within it. @param {HTMLElement} drawing */
export function placeTabStops(drawing) {
  for (const picture of all(drawing, "svg")) {
    const parts = onShow(picture, "[role=button], [role=slider]");
    const stop =
      parts.find((part) => part === document.activeElement) ??
      parts.find((part) => part.matches("[aria-pressed=true]")) ??
      parts[0];
    for (const part of parts) part.tabIndex = part === stop || part.dataset.drag ? 0 : -1;
  }
}
