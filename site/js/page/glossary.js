// A term's meaning, opened beside it. It is no popover: older browsers lack those, and iOS does not always close one.

import { one } from "../lib/dom.js";
import { tabThrough } from "../lib/tab-order.js";

/** Aborting it closes the meaning that is open. */
let opened = new AbortController();

/** @param {HTMLElement} meaning @param {HTMLElement} term */
function place(meaning, term) {
  const { left, top, bottom } = term.getBoundingClientRect();
  const above = bottom + meaning.offsetHeight + 12 > innerHeight;
  const room = document.documentElement.clientWidth - meaning.offsetWidth - 12;
  meaning.style.left = `${Math.max(12, Math.min(left, room))}px`;
  meaning.style.top = `${scrollY + (above ? top - meaning.offsetHeight - 6 : bottom + 6)}px`;
}

/** @param {HTMLElement} term */
export function explain(term) {
  const meaning = one(document, `#term-${term.dataset.term}`);
  opened.abort();
  opened = new AbortController();
  const { signal } = opened;
  signal.onabort = () => {
    if (meaning.contains(document.activeElement)) term.focus({ preventScroll: true });
    meaning.hidden = true;
  };
  meaning.hidden = false;
  place(meaning, term);
  meaning.focus({ preventScroll: true });

  /** @param {Event} event */
  function closeIfOutside({ target }) {
    if (![meaning, term].some((part) => part.contains(/** @type {Node} */ (target)))) opened.abort();
  }
  /** @param {KeyboardEvent} event */
  function press(event) {
    if (event.key === "Escape") opened.abort();
    else tabThrough(event, term, meaning);
  }
  for (const type of ["pointerup", "focusin"]) document.addEventListener(type, closeIfOutside, { signal });
  addEventListener("keydown", press, { signal });
}
