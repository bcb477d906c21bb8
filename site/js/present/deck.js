// Shows one slide at a time, in place of the chapter.

import { all, make, one, say } from "../lib/dom.js";
import { Frame, fitWords } from "./fit.js";
import { Notes } from "./notes.js";
import { copy, length } from "./pieces.js";

/** @typedef {import("./slides.js").Slide} Slide */

const MARKUP = `<section class="slide" tabindex="-1" aria-roledescription="slide"></section>
<section class="lectern" aria-label="Speaker notes" hidden><div tabindex="0"></div>
<button type="button" class="button" data-run="window">Move to a second window</button></section>
<nav aria-label="Presentation">
<button type="button" data-run="leave">Exit</button>
<button type="button" data-run="screen">Full screen</button>
<button type="button" data-run="notes">Notes</button>
<span></span>
<button type="button" data-run="return" class="main">Back to the text</button>
<button type="button" data-run="figure">See the figure</button>
<button type="button" data-run="hide">Hide outcome</button>
<button type="button" data-run="enlarge">Enlarge</button>
<button type="button" data-run="controls">Controls</button>
<button type="button" data-run="share">Share</button>
<button type="button" data-run="previous" aria-label="Previous slide">‹</button>
<button type="button" data-run="menu" title="Slides and keys" aria-live="polite"></button>
<button type="button" data-run="next" aria-label="Next slide">›</button>
</nav>`;

/** Fewer characters than this are set larger. */
const BRIEF = 130;

/** An ornament like the book's mark: a triangle of shaded squares. @param {number} seed */
function weave(seed) {
  const squares = Array.from({ length: 49 }, (_, n) => {
    const square = make("i");
    const shade = n % 7 > n / 7 ? 0.07 : 0.2 + ((n * n * 7 + seed * (n + 3)) % 11) / 12.5;
    square.style.opacity = String(shade);
    return square;
  });
  return make("div", { className: "weave" }, ...squares);
}

export class Deck {
  index = 0;
  /** The slide that a look at a figure set out from. @type {number | undefined} */
  origin;
  /** @type {Frame | undefined} */
  frame;
  /** Keeps a figure's place in the chapter while it is on the slide. */
  bookmark = new Comment();

  /** @param {Slide[]} slides */
  constructor(slides) {
    this.slides = slides;
    this.element = make("div", { className: "deck", innerHTML: MARKUP });
    this.screen = one(this.element, ".slide");
    this.notes = new Notes(one(this.element, ".lectern"), slides);
    /** The figure slides whose outcome is hidden. */
    this.covered = new Set(slides.filter(({ figure }) => figure?.covered));
    this.watcher = new ResizeObserver(() => this.slide.figure || fitWords(this.screen));
    this.watcher.observe(this.screen);
    this.screen.addEventListener("toggle", () => this.slide.figure || fitWords(this.screen), true);
  }

  get slide() {
    return this.slides[this.index];
  }

  /** The last figure slide before this one, or -1. */
  get lastFigure() {
    return this.slides
      .slice(0, this.index)
      .map(({ kind }) => kind)
      .lastIndexOf("figure");
  }

  /** @param {number} index @param {number} [origin] a slide to offer the way back to */
  show(index, origin) {
    this.clear();
    [this.index, this.origin] = [index, origin];
    const { kind, figure } = this.slide;
    this.element.dataset.kind = kind;
    this.element.style.setProperty("--done", String((this.index + 1) / this.slides.length));
    this.screen.ariaLabel = `Slide ${this.index + 1} of ${this.slides.length}`;
    if (figure) this.showFigure(figure.element);
    else this.showWords();
    this.screen.scrollTop = 0;
    if (!document.activeElement?.matches(".deck > nav :focus-visible")) this.screen.focus();
    this.notes.show(this.index);
    this.refresh();
  }

  showWords() {
    const { kind, blocks, section } = this.slide;
    const words = make("div", { className: length(blocks) < BRIEF ? "words brief" : "words" }, ...blocks);
    const ornate = ["title", "section", "end"].includes(kind);
    this.screen.replaceChildren(
      ornate ? weave(this.index + 1) : make("h1", { className: "running" }, section),
      words,
    );
    fitWords(this.screen);
  }

  /** @param {HTMLElement} figure */
  showFigure(figure) {
    const before = this.slides[this.index - 1];
    const question =
      before.kind === "predict" ? before.blocks.slice(1).map(copy) : ["What do you expect to see?"];
    const show = make("button", { type: "button", className: "button main" }, "Show the outcome");
    show.dataset.run = "hide";
    one(figure, ".stage").append(make("div", { className: "curtain" }, make("div", {}, ...question), show));
    figure.replaceWith(this.bookmark);
    this.screen.replaceChildren(figure);
    this.frame = new Frame(figure, () => this.refresh());
  }

  /** Put the slide's figure back in the chapter, and shut any meaning that is open. */
  clear() {
    for (const meaning of all(document, ".meaning")) meaning.hidden = true;
    if (!this.frame) return;
    this.slide.figure?.views.pause();
    this.frame.release();
    one(this.frame.figure, ".curtain").remove();
    this.bookmark.replaceWith(this.frame.figure);
    this.frame = undefined;
  }

  /** @param {boolean} hidden */
  cover(hidden) {
    if (hidden) this.covered.add(this.slide);
    else this.covered.delete(this.slide);
    if (!hidden) this.slide.figure?.display.uncover();
    if (document.activeElement?.closest(".stage")) this.screen.focus();
    this.refresh();
  }

  /** Show what the slide is holding back. Returns whether there was anything. */
  disclose() {
    const folded = this.screen.querySelector(".words > details:not([open])");
    const covered = this.covered.has(this.slide);
    folded?.setAttribute("open", "");
    if (covered) this.cover(false);
    if (covered || folded) return true;
    return this.origin === undefined && Boolean(this.frame?.tour());
  }

  /** Bring the bar of buttons up to date. */
  refresh() {
    const { element, frame } = this;
    const button = (/** @type {string} */ name) => one(element, `:scope > nav [data-run=${name}]`);
    const covered = this.covered.has(this.slide);
    const enlarged = Boolean(frame && frame.chosen >= 0);
    const offered = {
      return: this.origin !== undefined,
      figure: this.slide.kind === "prose" && this.lastFigure >= 0,
      hide: frame,
      enlarge: frame && (enlarged || frame.nextPanel >= 0),
      controls: frame,
      share: frame,
      screen: document.fullscreenEnabled && !document.fullscreenElement,
    };
    const pressed = {
      hide: covered,
      enlarge: enlarged,
      controls: element.classList.contains("with-controls"),
      notes: !this.notes.panel.hidden,
    };
    for (const [name, shown] of Object.entries(offered)) button(name).hidden = !shown;
    for (const [name, on] of Object.entries(pressed)) button(name).ariaPressed = String(on);
    say(button("menu"), `${this.index + 1} / ${this.slides.length}`);
    element.classList.toggle("covered", covered);
  }

  remove() {
    this.clear();
    this.watcher.disconnect();
    this.element.remove();
  }
}
