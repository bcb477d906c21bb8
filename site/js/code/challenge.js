// A challenge, as the panel shows it. templates/challenge.html wrote its card in the chapter.

import { all, make, one } from "../lib/dom.js";

export class ChallengeView {
  /** @param {HTMLElement} button */
  constructor(button) {
    /** @type {Challenge} */
    this.challenge = JSON.parse(button.dataset.challenge ?? "");
    this.card = button.closest(".challenge") ?? button;
    this.task = one(this.card, ".errand").cloneNode(true);
    const items = this.challenge.checks.map(({ words }) => make("li", {}, words));
    this.checks = make("ul", { ariaLabel: "What is checked" }, ...items);
    this.verdict = "";
  }

  forget() {
    for (const item of all(this.checks, "li")) delete item.dataset.passed;
    this.verdict = "";
  }

  /** @param {boolean[] | undefined} passed */
  mark(passed) {
    if (!passed) {
      const { title } = SITE.models[this.challenge.settings.model];
      this.verdict = `To have this checked, switch the figure to ${title}.`;
      return;
    }
    for (const [index, item] of all(this.checks, "li").entries()) item.dataset.passed = String(passed[index]);
    const open = this.challenge.checks[passed.indexOf(false)];
    this.verdict = open ? `Not yet. Still to do: ${open.words}.` : "Solved! Now look at the figure.";
    if (!open) one(this.card, ".outcome").textContent = "✓ Solved";
  }
}
