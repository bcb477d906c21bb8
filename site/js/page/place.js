// Where the reader was on a page: what was unfolded, what was in sight, and what had the focus.

import { updateHistoryRecord } from "swup";
import { all, hasFlag, one } from "../lib/dom.js";
import { keep, recall } from "../lib/tab.js";

/** A part of the text, and how far it was below the top of the window. Figures above it may change height.
 * @typedef {{part: number, top: number, focus: number[]}} Place */

/** The history entry on show, and its page. Between pages it is unset. @type {string | undefined} */
let entry;

const parts = () => all(document, "main > *");
const folds = () => all(document, "main details:not(figure *, .deck *)");

/** Which child to take at each step from the page down to an element. @param {Element | null} element
 * @returns {number[]} */
function pathTo(element) {
  const parent = element?.parentElement;
  return parent?.closest("#page") && element
    ? [...pathTo(parent), [...parent.children].indexOf(element)]
    : [];
}

/** @param {Element | null} focused */
function notePlace(focused = document.activeElement) {
  if (!entry || hasFlag("slide")) return;
  const boxes = parts().map((part) => part.getBoundingClientRect());
  const part = boxes.findIndex(({ bottom, height }) => height && bottom > 0);
  const index = part < 0 ? boxes.findLastIndex(({ height }) => height) : part;
  keep(entry, { part: index, top: boxes[index]?.top, focus: pathTo(focused) });
}

/** Hold a place while the figures are drawn again, unless the reader moves first. @param {Place} place */
function returnTo({ part, top, focus }) {
  const [main, anchor, moved] = [one(document, "main"), parts()[part], new AbortController()];
  const align = () => {
    scrollBy({ top: anchor ? anchor.getBoundingClientRect().top - top : 0, behavior: "instant" });
    if (!main.querySelector("[aria-busy=true]")) moved.abort();
  };
  const watcher = new ResizeObserver(align);
  moved.signal.onabort = () => watcher.disconnect();
  for (const type of ["wheel", "keydown", "pointerdown", "popstate", "glassloom:leave"])
    addEventListener(type, () => moved.abort(), { signal: moved.signal });
  watcher.observe(main);
  align();
  /** @type {Element | undefined} */
  let element = one(document, "#page");
  for (const index of focus) element = element?.children[index];
  if (focus.length && element instanceof HTMLElement) {
    if (element.matches("h2, h3")) element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }
}

/** Take note of the history entry that has come on show.
 * @returns {{id: string, resume?: () => void}} `resume` is there if the reader has been at it before */
export function enter() {
  const id = history.state?.entry ?? Math.random().toString(36).slice(2);
  updateHistoryRecord(null, { entry: id });
  entry = `place ${location.pathname} ${id}`;
  const place = recall(entry);
  if (!place) notePlace();
  return { id, resume: place ? () => hasFlag("slide") || returnTo(place) : undefined };
}

export function leave() {
  entry = undefined;
}

/** Open what was open when this tab last showed the page. */
export function unfold() {
  const every = folds();
  for (const index of recall(`folds ${location.pathname}`) ?? []) every[index]?.setAttribute("open", "");
}

export function listenForPlaces() {
  history.scrollRestoration = "manual";
  for (const type of ["scroll", "focusin"]) addEventListener(type, () => notePlace());
  // Safari gives no focus to a link that is clicked.
  addEventListener(
    "click",
    ({ target }) => notePlace(/** @type {Element} */ (target).closest("a") ?? undefined),
    true,
  );
  const noteFolds = () => {
    const open = folds().flatMap((fold, index) => (fold.hasAttribute("open") ? index : []));
    if (entry) keep(`folds ${location.pathname}`, open);
  };
  addEventListener("toggle", noteFolds, true);
}
