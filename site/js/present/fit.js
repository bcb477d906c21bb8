// Makes what is on a slide fill it without spilling over.

import { one } from "../lib/dom.js";

/** Ways to set out a drawing's panels and its text box, which figures.css describes. The first is the book's. */
const ARRANGEMENTS = ["pairs", "pairs beside", "threes", "threes beside", "lead"];
/** How much larger another arrangement must be: to replace the book's, and to move one that the class is watching. */
const WORTHWHILE = { atFirst: 1.04, later: 1.3 };
/** How much larger a panel must be on its own for Enlarge to stop at it. */
const ENLARGED = 1.2;
/** Below this scale a drawing's labels are too small for a room, and Next shows its panels in turn. */
const CRAMPED = 0.87;
/** Labels may stand this many pixels outside their panel. */
const BLEED = 10;

/** Prose is cut to fit, but a table or a listing cannot be, so its type shrinks. @param {HTMLElement} slide */
export function fitWords(slide) {
  for (let size = 100; size >= 50; size -= 5) {
    slide.style.setProperty("--fit", String(size / 100));
    if (slide.scrollHeight <= slide.clientHeight && slide.scrollWidth <= slide.clientWidth) return;
  }
}

/** Keeps a figure's drawing, or one panel of it, as large as the room under its readout allows. */
export class Frame {
  /** The panel that fills the room, or -1 for them all. */
  chosen = -1;
  pending = 0;
  /** The sizes that the arrangement was chosen for. */
  setting = "";

  /** @param {HTMLElement} figure @param {() => void} onFit */
  constructor(figure, onFit) {
    this.figure = figure;
    this.onFit = onFit;
    this.stage = one(figure, ".stage");
    this.verdict = one(figure, ".verdict");
    this.drawing = one(figure, ".drawing");
    this.readout = one(figure, ".readout");
    this.arrange();
    this.watcher = new ResizeObserver(() => {
      this.aim();
      // Arranging changes the size that is being watched, so it waits for the next frame.
      cancelAnimationFrame(this.pending);
      this.pending = requestAnimationFrame(() => this.arrange());
    });
    for (const part of [this.stage, this.verdict, this.drawing]) this.watcher.observe(part);
  }

  get room() {
    const { stage, verdict } = this;
    const beside = Number.parseFloat(getComputedStyle(stage).paddingRight);
    return { width: stage.clientWidth - beside, height: stage.clientHeight - verdict.offsetHeight };
  }

  get panels() {
    return /** @type {HTMLElement[]} */ ([...this.drawing.children]);
  }

  /** @param {HTMLElement} part */
  scaleFor(part) {
    const { width, height } = this.room;
    return Math.min(width / (part.offsetWidth + 2 * BLEED), height / (part.offsetHeight + BLEED));
  }

  arrange() {
    const { dataset } = this.figure;
    const setting = [this.stage.offsetWidth, innerHeight, one(this.figure, ".settings").offsetHeight].join();
    const afresh = setting !== this.setting;
    this.setting = setting;
    // A shorter sentence keeps the room of a longer one, so that the drawing holds still.
    if (afresh) this.readout.style.minHeight = "";
    this.readout.style.minHeight = `${this.readout.offsetHeight}px`;
    const present = afresh ? ARRANGEMENTS[0] : dataset.arranged;
    const head = afresh ? WORTHWHILE.atFirst : WORTHWHILE.later;
    const scales = ARRANGEMENTS.map((name) => {
      dataset.arranged = name;
      return this.scaleFor(this.drawing) * (name === present ? head : 1);
    });
    dataset.arranged = ARRANGEMENTS[scales.indexOf(Math.max(...scales))] ?? present;
    this.aim();
    this.onFit();
  }

  aim() {
    const { drawing, room } = this;
    const part = this.panels[this.chosen] ?? drawing;
    const [x, y] = part === drawing ? [0, 0] : [part.offsetLeft, part.offsetTop];
    const [width, height, scale] = [part.offsetWidth, part.offsetHeight, this.scaleFor(part)];
    const shift = [room.width / 2 - (x + width / 2) * scale, room.height / 2 - (y + height / 2) * scale];
    const cut = [y, drawing.offsetWidth - x - width, drawing.offsetHeight - y - height, x];
    const crop = cut.map((side, index) => `${side - (index % 2 ? BLEED : BLEED / 2)}px`);
    drawing.style.setProperty("--view", `translate(${shift[0]}px, ${shift[1]}px) scale(${scale})`);
    drawing.style.setProperty("--crop", `inset(${crop.join(" ")})`);
  }

  /** The next panel that would gain by having the room to itself, or -1. */
  get nextPanel() {
    const least = this.scaleFor(this.drawing) * ENLARGED;
    return this.panels.findIndex(
      (panel, index) => index > this.chosen && panel.offsetHeight && this.scaleFor(panel) > least,
    );
  }

  enlarge() {
    this.chosen = this.nextPanel;
    this.aim();
  }

  /** Enlarge the next panel of a cramped drawing. Returns whether there was one. */
  tour() {
    const more = this.scaleFor(this.drawing) < CRAMPED && this.nextPanel >= 0;
    if (more) this.enlarge();
    return more;
  }

  release() {
    this.watcher.disconnect();
    cancelAnimationFrame(this.pending);
    this.readout.style.minHeight = "";
    delete this.figure.dataset.arranged;
  }
}
