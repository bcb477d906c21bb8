// Lays a figure out where nobody sees it, so that it can be measured at any width, in the light palette.

import { make } from "../lib/dom.js";

/** @template T @param {HTMLElement} figure @param {(figure: HTMLElement) => T} measure */
export async function offstage(figure, measure) {
  const wings = make("div", { className: "offstage", inert: true }, figure);
  document.body.append(wings);
  try {
    figure.getBoundingClientRect(); // layout is what starts a font loading
    await document.fonts.ready;
    return measure(figure);
  } finally {
    wings.remove();
  }
}
