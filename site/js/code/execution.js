// Decides whose code a figure runs. After Run it is whatever the editor holds, until the reader goes back.

import { isEmpty, keepCode } from "../figure/code-record.js";
import { hit } from "../lib/dom.js";
import { Runner, release } from "./runner.js";

export class Execution {
  /** Whether the figure follows the editor. */
  engaged = false;

  /** @param {import("../figure/figure.js").Figure} figure @param {import("./drafts.js").Drafts} drafts
   * @param {import("./runner.js").Listener & {disengaged: () => void}} listener */
  constructor(figure, drafts, listener) {
    this.figure = figure;
    this.drafts = drafts;
    this.listener = listener;
    /** @param {Event} event */
    const beforeFigure = (event) => {
      // To refuse the download that a first run needs is to refuse that run.
      const declined = hit(event, "[data-do=back]") && !figure.element.hasAttribute("data-edited");
      if (this.engaged && (declined || hit(event, "[data-do=reset]"))) this.disengage();
    };
    figure.element.addEventListener("click", beforeFigure, { capture: true });
  }

  run() {
    this.engaged = true;
    this.update();
    return this.figure.run();
  }

  /** The code or the challenge has changed. Retry, and the figure's controls, use the new one. */
  update() {
    const { figure, listener } = this;
    if (!this.engaged) return;
    const draft = this.drafts.current;
    const files = Object.fromEntries(Object.entries(draft).map(([file, { text }]) => [file, text]));
    figure.edit = isEmpty(draft) ? undefined : new Runner(figure, files, listener);
    if (!figure.edit) figure.run();
  }

  stop() {
    release(this.figure);
  }

  /** Draw the figure with the book's code again. */
  useOriginal() {
    if (!this.engaged) return;
    this.disengage();
    this.figure.run();
  }

  disengage() {
    this.engaged = false;
    this.figure.leave();
    this.figure.edit = undefined;
    this.stop();
    keepCode(this.figure, { ran: false });
    this.listener.disengaged();
  }
}
