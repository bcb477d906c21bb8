// Present mode: starts and ends a presentation, carries out its commands, and keeps its slide in the address.

import { updateHistoryRecord } from "swup";
import { fromQuery, hit, one } from "../lib/dom.js";
import { Deck } from "./deck.js";
import { FIELDS, listenForKeys, listenForSwipes, OVERLAYS } from "./input.js";
import { openMenu } from "./menu.js";
import { makeSlides } from "./slides.js";

const root = document.documentElement;

/** The slide goes in the query, because the fragment holds a figure's state. @param {number} [index] */
function writeAddress(index) {
  const others = location.search
    .slice(1)
    .split("&")
    .filter((pair) => pair && !/^slide(=|$)/.test(pair));
  const query = [...others, ...(index === undefined ? [] : [`slide=${index + 1}`])].join("&");
  updateHistoryRecord(`${location.pathname}${query && `?${query}`}${location.hash}`);
}

/** The slide of the figure that a fragment names, or -1. @param {Deck} deck @param {string} hash */
function slideNamed({ slides }, hash) {
  const named = fromQuery(hash.slice(1)).figure;
  return slides.findIndex(
    ({ figure }) => figure && (figure.id === named || `#${figure.element.id}` === hash),
  );
}

class Presentation {
  ended = new AbortController();
  /** Whether full screen is ending at our own request, and so not by Escape. */
  shrinking = false;

  /** @param {Deck} deck */
  constructor(deck) {
    this.deck = deck;
    const { signal } = this.ended;
    listenForKeys(document, this.run, signal);
    listenForSwipes(deck.screen, this.run);
    deck.element.addEventListener("click", (event) => this.click(event));
    document.addEventListener("fullscreenchange", () => this.screenChanged(), { signal });
    addEventListener("hashchange", () => this.follow(), { signal });
    addEventListener("glassloom:leave", () => this.end(), { signal });
  }

  /** @type {Record<string, () => unknown>} */
  commands = {
    next: () => this.deck.disclose() || this.go(this.deck.origin ?? this.deck.index + 1),
    previous: () => this.go(this.deck.origin ?? this.deck.index - 1),
    first: () => this.go(0),
    last: () => this.go(this.deck.slides.length - 1),
    return: () => this.go(this.deck.origin ?? this.deck.index),
    figure: () => this.glance(),
    hide: () => this.deck.frame && this.deck.cover(!this.deck.covered.has(this.deck.slide)),
    enlarge: () => this.deck.frame?.enlarge(),
    controls: () => this.deck.frame && this.deck.element.classList.toggle("with-controls"),
    share: () => this.deck.frame && one(this.deck.screen, "[data-tool=share]").click(),
    notes: () => this.deck.notes.panel.toggleAttribute("hidden"),
    window: () => this.detachNotes(),
    menu: () => openMenu(this.deck.slides, (index) => this.go(index)),
    screen: () => (document.fullscreenElement ? this.shrink() : this.fillScreen()),
    focus: () => this.deck.screen.focus(),
    leave: () => this.leave(),
  };

  /** @param {string} command */
  run = (command) => {
    this.commands[command]?.();
    this.deck.refresh();
  };

  /** @param {number} index @param {number} [origin] */
  go(index, origin) {
    if (!this.deck.slides[index]) return;
    this.deck.show(index, origin);
    writeAddress(index);
  }

  /** Go where the address says. With no number it means the fragment's figure, and is left as it is:
   * the next such link then changes only the fragment, so full screen and the notes window last. */
  follow() {
    const { deck } = this;
    const wanted = Number.parseInt(fromQuery(location.search).slide, 10);
    const named = slideNamed(deck, location.hash);
    if (wanted || named < 0) return this.go(Math.max(1, Math.min(deck.slides.length, wanted || 1)) - 1);
    if (named !== deck.index) deck.show(named);
    if (location.hash.includes("=")) deck.cover(false);
  }

  glance() {
    const { origin, frame, lastFigure, index } = this.deck;
    if (origin !== undefined) this.go(origin);
    else if (!frame && lastFigure >= 0) this.go(lastFigure, index);
  }

  /** A phrase brings its figure to the screen here; page.js then sets it, as it does in the chapter.
   * @param {MouseEvent} event */
  click(event) {
    const { deck } = this;
    const command = hit(event, "[data-run]")?.dataset.run;
    if (command) return this.run(command);
    const phrase = /** @type {HTMLAnchorElement | null} */ (hit(event, "a.phrase"));
    if (!phrase || event.ctrlKey || event.metaKey) return;
    const index = slideNamed(deck, phrase.hash);
    if (index < 0) return;
    if (index !== deck.index) this.go(index, deck.origin ?? deck.index);
    deck.cover(false);
  }

  detachNotes() {
    // Browsers leave full screen to show a new window.
    this.shrinking = Boolean(document.fullscreenElement);
    this.deck.notes.detach(this.run, this.ended.signal);
    this.deck.notes.show(this.deck.index);
    this.shrink();
  }

  fillScreen() {
    // Where a browser refuses, the slides fill its window and the button stays on offer.
    if (document.fullscreenEnabled) root.requestFullscreen().catch(() => {});
  }

  shrink() {
    if (!document.fullscreenElement) return;
    this.shrinking = true;
    document.exitFullscreen().catch(() => {});
  }

  /** In full screen the browser keeps Escape to itself, and this is the only sign that it was pressed. */
  screenChanged() {
    const meantForUs = document.hasFocus() && !document.querySelector(`${OVERLAYS}, :is(${FIELDS}):focus`);
    if (!document.fullscreenElement && !this.shrinking && meantForUs) return this.leave();
    this.shrinking = false;
    this.deck.refresh();
  }

  /** Go back to the chapter, at the place that the slide was made from. */
  leave() {
    const { source } = this.deck.slides[this.deck.origin ?? this.deck.index];
    this.end();
    writeAddress();
    const atTop = source.matches(".opening");
    const place = /** @type {HTMLElement} */ (
      (atTop && document.querySelector("[data-tool=present]")) || source
    );
    if (place.tabIndex < 0) place.tabIndex = -1;
    place.focus({ preventScroll: true });
    source.scrollIntoView({ block: atTop ? "end" : "start" });
  }

  end() {
    this.ended.abort();
    this.deck.remove();
    root.classList.remove("presenting");
    this.shrink();
  }
}

/** @param {import("../page/tools.js").Place} place */
export function open({ figures, button }) {
  const main = one(document, "main");
  if (root.classList.contains("presenting") || !main.querySelector(":scope > :is(figure, .for-class)"))
    return;
  const deck = new Deck(makeSlides(main, figures));
  main.append(deck.element);
  root.classList.add("presenting");
  const presentation = new Presentation(deck);
  if (!button) return presentation.follow();
  presentation.go(0);
  presentation.fillScreen();
}
