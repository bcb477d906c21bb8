// Scrolls to a figure and to what changed in it, and offers the way back to the text.

import { all, one, whenIdle } from "../lib/dom.js";

/** @param {Element} element */
const box = (element) => element.getBoundingClientRect();

/** @param {Element} element */
const pressedIn = (element) => all(element, "svg [aria-pressed=true]").filter((part) => box(part).height);

/** Show a figure from its heading if it fits the window, and otherwise from its sentence.
 * @param {HTMLElement} figure */
function scrollToFigure(figure) {
  const stage = one(figure, ".stage");
  const { top, bottom } = box(stage);
  if (top >= 0 && Math.min(bottom, top + 420) <= innerHeight) return;
  (bottom - box(figure).top < innerHeight ? figure : stage).scrollIntoView({ block: "start" });
}

/** Scroll on, if need be, to the first panel that is not as it was, or in a tall one to its lowest chosen part.
 * @param {HTMLElement} figure @param {string[]} before each panel's markup */
function scrollToChange(figure, before) {
  const panel = all(figure, ".panel").find((each) => each.offsetHeight && !before.includes(each.innerHTML));
  if (!panel) return;
  const sentence = box(one(figure, ".verdict")).height;
  const [chosen] = pressedIn(panel).sort((a, b) => box(b).bottom - box(a).bottom);
  const tooTall = box(panel).height > innerHeight - sentence;
  const { top, bottom } = box(tooTall && chosen ? chosen : panel);
  if (bottom > innerHeight) scrollBy(0, Math.max(0, Math.min(bottom + 64 - innerHeight, top - sentence)));
}

/** The offer stands until the reader is back, or has left the figure.
 * @param {HTMLElement} figure @param {HTMLElement} phrase @param {number} scrolled where the page was before */
function offerWayBack(figure, phrase, scrolled) {
  if (scrollY === scrolled) return;
  const back = one(document, ".back");
  back.hidden = false;
  back.onclick = () => {
    scrollTo({ top: scrolled });
    phrase.focus({ preventScroll: true });
  };
  const watcher = new IntersectionObserver((entries) => {
    const [atText, atFigure] = [phrase, figure].map((part) => entries.findLast((e) => e.target === part));
    if (!atText?.isIntersecting && atFigure?.isIntersecting !== false) return;
    back.hidden = true;
    watcher.disconnect();
  });
  for (const part of [phrase, figure]) watcher.observe(part);
}

/** Bring a figure's sentence into sight, and then whatever its next drawing changes.
 * @param {HTMLElement} figure @param {HTMLElement} [phrase] where the reader was, to offer a way back */
export function reveal(figure, phrase) {
  const scrolled = scrollY;
  scrollToFigure(figure);
  if (!phrase) return;
  offerWayBack(figure, phrase, scrolled);
  const before = all(figure, ".panel").map((panel) => panel.innerHTML);
  const arrived = scrollY;
  if (figure.ariaBusy !== "true") return;
  whenIdle(figure).then(() => {
    if (scrollY !== arrived) return; // the reader has moved on
    scrollToChange(figure, before);
    offerWayBack(figure, phrase, scrolled);
  });
}
