// A challenge, as the panel shows it. templates/challenge.html wrote its card in the chapter.

import { keepCode, recallCode } from "../figure/code-record.js";
import { tickSolved } from "../figure/code-resume.js";
import { all, make, one } from "../lib/dom.js";

export class ChallengeView {
  /** What the last check came to, in words. */
  verdict = "";

  /** @param {HTMLElement} host @param {import("../figure/figure.js").Figure} figure
   * @param {{card: HTMLElement, challenge: Challenge}} given */
  constructor(host, figure, { card, challenge }) {
    this.figure = figure;
    this.challenge = challenge;
    const items = challenge.checks.map(({ words }) => make("li", {}, words));
    this.checks = make("ul", { ariaLabel: "What is checked" }, ...items);
    host.replaceChildren(one(card, ".errand").cloneNode(true), this.checks);
    host.hidden = false;
  }

  unmark() {
    for (const item of all(this.checks, "li")) delete item.dataset.passed;
    this.verdict = "";
  }

  /** @param {boolean[] | undefined} passed */
  mark(passed) {
    const { figure, challenge } = this;
    if (!passed) {
      this.verdict = `To have this checked, switch the figure to ${SITE.models[challenge.settings.model].title}.`;
      return;
    }
    for (const [index, item] of all(this.checks, "li").entries()) item.dataset.passed = String(passed[index]);
    const open = challenge.checks[passed.indexOf(false)];
    this.verdict = open ? `Not yet. Still to do: ${open.words}.` : "Solved! Now look at the figure.";
    if (open) return;
    keepCode(figure, { solved: [...new Set([...recallCode(figure).solved, challenge.title])] });
    tickSolved(figure);
  }
}
