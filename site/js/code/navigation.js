// The row of shortcuts and the menu of functions, which take the editor to a place in the code.

import { make, one } from "../lib/dom.js";

export class Navigation {
  /** @param {HTMLElement} bar @param {Sources["tours"][string]} tour
   * @param {import("./editor.js").Editor} editor @param {import("./drafts.js").Drafts} drafts */
  constructor(bar, tour, editor, drafts) {
    this.tour = tour;
    this.editor = editor;
    this.drafts = drafts;
    this.menu = /** @type {HTMLSelectElement} */ (one(bar, "select"));
    this.menu.onblur = () => this.nameFile();
    for (const spot of tour.shortcuts)
      one(bar, "div").append(make("button", { type: "button", onclick: () => this.goTo(spot) }, spot.label));
  }

  /** A draft from an older edition may have files that the tour no longer visits. */
  fillMenu() {
    const { functions } = this.tour;
    const strays = Object.keys(this.drafts.current)
      .filter((file) => !functions.some((spot) => spot.file === file))
      .map((file) => ({ label: "your draft", file, line: 1 }));
    const spots = [...functions, ...strays];
    const groups = [...new Set(spots.map(({ file }) => file))].map((file) => {
      const options = spots.flatMap((spot, index) =>
        spot.file === file ? new Option(spot.label, String(index)) : [],
      );
      return make("optgroup", { label: file }, ...options);
    });
    this.menu.replaceChildren(make("option", { disabled: true }), ...groups);
    this.menu.onchange = () => this.goTo(spots[Number(this.menu.value)]);
  }

  nameFile() {
    this.menu.options[0].text = this.editor.file;
    this.menu.selectedIndex = 0;
  }

  /** Go to the draft's first change, or else to the core. */
  start() {
    this.fillMenu();
    const [file] = Object.keys(this.drafts.current);
    if (!file) return this.goTo(this.tour.shortcuts[0]);
    const [original, lines] = this.compare(file);
    this.show(file, lines.findIndex((line, index) => line !== original[index]) + 1);
  }

  /** Go to where a line of the original has got to, among the reader's changes. @param {Spot} spot */
  goTo({ file, line }) {
    const [original, lines] = this.compare(file);
    const found = lines.flatMap((text, index) => (text === original[line - 1] ? index + 1 : []));
    this.show(file, found.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? line);
  }

  /** The lines of the book's file, and of the reader's. @param {string} file */
  compare(file) {
    return [this.drafts.originals[file]?.text ?? "", this.drafts.text(file)].map((text) => text.split("\n"));
  }

  /** @param {string} file @param {number} line */
  show(file, line) {
    this.editor.open(file);
    this.editor.goTo(line);
    // The arrow keys step through a menu that has the focus, so it must keep its place.
    if (document.activeElement !== this.menu) this.nameFile();
  }
}
