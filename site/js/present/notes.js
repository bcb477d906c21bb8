// Speaker notes: beside the slide, or in a window of their own for a screen that the class cannot see.

import { openDialog } from "../lib/dialog.js";
import { all, hit, make, one } from "../lib/dom.js";
import { listenForKeys } from "./input.js";
import { copy } from "./pieces.js";
import { gist } from "./slides.js";

/** @typedef {import("./slides.js").Slide} Slide */

const WINDOW = `<main class="lectern"><div tabindex="0"></div><nav aria-label="Slides">
<button type="button" class="button" data-run="previous">Previous</button>
<button type="button" class="button main" data-run="next">Next</button></nav></main>`;

/** @param {Slide[]} slides @param {number} index */
function notesFor(slides, index) {
  const [slide, next] = slides.slice(index);
  const notes = slide.notes.map((note) =>
    note.matches("figcaption") ? make("p", {}, ...copy(note).childNodes) : copy(note),
  );
  return [
    make("h2", { className: "kicker" }, `Notes for slide ${index + 1} of ${slides.length}`),
    ...(notes.length ? notes : [make("p", { className: "aside" }, "This slide has no notes.")]),
    ...(next
      ? [make("h2", { className: "kicker" }, "Next"), make("p", { className: "aside" }, gist(next))]
      : []),
  ];
}

export class Notes {
  /** @type {Window | null} */
  window = null;

  /** @param {HTMLElement} panel @param {Slide[]} slides */
  constructor(panel, slides) {
    this.panel = panel;
    this.slides = slides;
  }

  /** @param {number} index */
  show(index) {
    one(this.panel, "div").replaceChildren(...notesFor(this.slides, index));
    if (!this.window || this.window.closed) return;
    const now = [
      make("h1", { className: "kicker" }, "On the screen"),
      make("p", { className: "aside" }, gist(this.slides[index])),
    ];
    one(this.window.document, ".lectern div").replaceChildren(...now, ...notesFor(this.slides, index));
  }

  /** The window is blank and is written from here, so it needs no network.
   * @param {(command: string) => void} run @param {AbortSignal} signal ends with the presentation */
  detach(run, signal) {
    if (this.window && !this.window.closed) return this.window.focus();
    const opened = open("", "", "popup,width=560,height=640");
    if (!opened) {
      return void openDialog(
        "The notes window was blocked",
        "<p>Allow pop-ups for this site, then try again.</p>",
      );
    }
    this.window = opened;
    this.panel.hidden = true;
    const page = opened.document;
    const sheets = /** @type {HTMLLinkElement[]} */ (all(document, "link[rel=stylesheet]"));
    const rules = sheets
      .flatMap(({ sheet }) => [...(sheet?.cssRules ?? [])])
      .filter((rule) => !(rule instanceof CSSFontFaceRule));
    const style = new /** @type {typeof window} */ (opened).CSSStyleSheet();
    style.replaceSync(rules.map((rule) => rule.cssText).join(""));
    page.adoptedStyleSheets = [style];
    page.title = `Notes · ${document.title}`;
    page.documentElement.lang = document.documentElement.lang;
    Object.assign(page.documentElement.dataset, document.documentElement.dataset);
    page.body.innerHTML = WINDOW;
    page.addEventListener("click", (event) => {
      if (hit(event, "a")) event.preventDefault();
      run(hit(event, "[data-run]")?.dataset.run ?? "");
    });
    listenForKeys(page, run, signal);
    signal.addEventListener("abort", () => opened.close());
    addEventListener("pagehide", () => opened.close(), { signal });
  }
}
