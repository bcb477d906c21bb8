// Choosing among things that are already drawn: a row, a stage, a frame. None of this needs Python.

import { all } from "../lib/dom.js";
import { placeTabStops } from "./focus.js";

export class ViewState {
  timer = 0;

  /** @param {HTMLElement} stage @param {Views} views @param {(choice: Settings) => void} onChange */
  constructor(stage, views, onChange) {
    this.stage = stage;
    this.views = views;
    this.onChange = onChange;
  }

  /** @returns {Settings} */
  get chosen() {
    return Object.fromEntries(Object.entries(this.views).map(([name, view]) => [name, String(view.chosen)]));
  }

  /** A new drawing has arrived. @param {Views} views @param {Settings} asked */
  adopt(views, asked) {
    this.pause();
    this.views = structuredClone(views);
    for (const [name, { count, chosen }] of Object.entries(views)) {
      const wish = /^\d+$/.test(asked[name]) ? Number(asked[name]) : count;
      if (wish < count && wish !== chosen) this.show(name, wish);
    }
  }

  /** @param {string} name @param {number} index */
  select(name, index) {
    this.show(name, index);
    placeTabStops(this.stage);
    this.onChange({ [name]: String(index) });
  }

  /** @param {string} name @param {number} by */
  step(name, by) {
    const { chosen, count } = this.views[name];
    this.select(name, (chosen + by + count) % count);
  }

  /** Play from the first frame to the last, or pause. @param {string} name @param {number} seconds */
  play(name, seconds) {
    if (this.timer) return this.pause();
    this.select(name, 0);
    this.timer = window.setInterval(() => {
      const { chosen, count } = this.views[name];
      if (chosen + 1 < count) this.step(name, 1);
      if (chosen + 2 >= count) this.pause();
    }, seconds * 1000);
    this.showPlaying();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.showPlaying();
  }

  showPlaying() {
    for (const button of all(this.stage, "[data-play]"))
      button.setAttribute("aria-pressed", String(this.timer > 0));
  }

  /** @param {string} name @param {number} index */
  show(name, index) {
    this.views[name].chosen = index;
    const choice = `${name}=${index}`;
    for (const part of all(this.stage, `[data-when^="${name}="]`)) {
      part.classList.toggle("away", part.dataset.when !== choice);
    }
    for (const part of all(this.stage, `[data-select^="${name}="]`)) {
      part.setAttribute("aria-pressed", String(part.dataset.select === choice));
    }
    for (const part of all(this.stage, `[data-follow="${name}"]`)) {
      part.style.setProperty("--v", part.dataset.shades?.split(" ")[index] ?? "0");
    }
    for (const part of all(this.stage, `[data-says="${name}"]`)) {
      const [current, ...sentences] = /** @type {HTMLTemplateElement[]} */ ([...part.children]);
      current.replaceChildren(sentences[index].content.cloneNode(true));
    }
  }
}
