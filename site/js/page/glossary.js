// A term's meaning, opened beside it.

import { one } from "../lib/dom.js";

/** @param {HTMLElement} term */
export function explain(term) {
  const meaning = one(document, `#term-${term.dataset.term}`);
  meaning.showPopover();
  const { left, top, bottom } = term.getBoundingClientRect();
  const above = bottom + meaning.offsetHeight + 12 > innerHeight;
  const room = document.documentElement.clientWidth - meaning.offsetWidth - 12;
  meaning.style.left = `${Math.max(12, Math.min(left, room))}px`;
  meaning.style.top = `${scrollY + (above ? top - meaning.offsetHeight - 6 : bottom + 6)}px`;
  meaning.focus({ preventScroll: true });
}
