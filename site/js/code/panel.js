// The panel in a figure where its code is read, changed and run: its parts, its buttons, and what it says.

import { isEmpty, keepCode, recallCode } from "../figure/code-record.js";
import { challengesOf } from "../figure/code-resume.js";
import { make, one, say } from "../lib/dom.js";
import { ChallengeView } from "./challenge.js";
import { listDrafts } from "./draft-list.js";
import { Drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { Execution } from "./execution.js";
import { Navigation } from "./navigation.js";

const PANEL = `
<div class="assignment" hidden></div>
<div class="spots">
  <div role="group" aria-label="Go to"></div>
  <select aria-label="Go to a function"></select>
</div>
<div class="editor"></div>
<div class="actions">
  <button type="button" class="main" data-code="run" aria-keyshortcuts="Control+Enter">Run <kbd>Ctrl+Enter</kbd></button>
  <button type="button" data-code="stop" disabled>Stop</button>
  <button type="button" data-code="reset">Reset code</button>
  <button type="button" data-code="close">Close</button>
  <p role="status"></p>
</div>
<pre role="log" aria-label="What your code printed" tabindex="0" hidden></pre>
<details class="drafts" hidden><summary></summary><ul></ul></details>`;

/** How much of a drawing, in pixels, should show after Run. */
const ROOM = 320;
const WELCOME = "This is the Python that makes the figure. Change anything: Reset code puts it back.";

export class CodePanel {
  /** @type {ChallengeView | undefined} */
  challengeView;
  /** Where the keyboard goes back to. @type {HTMLElement} */
  opener;

  /** @param {import("../figure/figure.js").Figure} figure @param {Sources} sources */
  constructor(figure, sources) {
    const record = recallCode(figure);
    this.figure = figure;
    this.opener = one(figure.element, "[data-tool=code]");
    this.panel = make("div", { className: "code-panel", innerHTML: PANEL, hidden: !record.open });
    Object.assign(this.panel, { role: "group", ariaLabel: "The code", tabIndex: -1 });
    const { top, bottom } = figure.element.getBoundingClientRect();
    one(figure.element, ".stage").before(this.panel);
    this.drafts = new Drafts(figure, sources.files);
    this.editor = new Editor(
      one(this.panel, ".editor"),
      (file) => this.drafts.text(file),
      (file, text) => this.changed(file, text),
      () => this.run(),
    );
    const tour = sources.tours[figure.instrument];
    this.navigation = new Navigation(one(this.panel, ".spots"), tour, this.editor, this.drafts);
    this.execution = new Execution(figure, this.drafts, this);
    const taken = challengesOf(figure).find(({ challenge }) => challenge.title === record.challenge);
    if (taken) this.challengeView = new ChallengeView(one(this.panel, ".assignment"), figure, taken);
    this.listen();
    this.welcome();
    // After a reload the reader's place was measured from the figure's top, with the panel in it.
    if (bottom > 0) scrollBy({ top: figure.element.getBoundingClientRect().top - top, behavior: "instant" });
  }

  /** @param {string} action */
  button(action) {
    return /** @type {HTMLButtonElement} */ (one(this.panel, `[data-code=${action}]`));
  }

  /** @param {string} words */
  say(words) {
    say(one(this.panel, "[role=status]"), words);
  }

  listen() {
    const { panel, figure } = this;
    // The figure would take these for a change of its settings, and the page for its own shortcuts.
    for (const type of ["input", "compositionstart", "compositionend"])
      panel.addEventListener(type, (event) => event.stopPropagation());
    one(panel, ".editor").addEventListener("keydown", (event) => event.stopPropagation());
    for (const action of /** @type {const} */ (["run", "reset", "close"]))
      this.button(action).onclick = () => this[action]();
    this.button("stop").onclick = () => this.execution.stop();
    new MutationObserver(() => this.follow()).observe(figure.element, { attributeFilter: ["data-status"] });
    addEventListener("glassloom:leave", () => this.leave(), { once: true });
  }

  leave() {
    this.execution.stop();
    this.editor.view.destroy();
  }

  /** Keep up with what the figure is doing. */
  follow() {
    const status = this.figure.edit && this.figure.element.dataset.status;
    const stop = this.button("stop");
    if (status !== "busy" && document.activeElement === stop) this.button("run").focus();
    stop.disabled = status !== "busy";
    if (status === "busy") this.say("Running your code…");
    if (status === "offer") this.say("Your code will run once the download below is here.");
    if (status === "problem") this.say("That run did not finish. The reason is just below.");
  }

  welcome() {
    const { current, originals } = this.drafts;
    const files = Object.keys(current);
    const stale = files.filter((file) => current[file].version !== originals[file]?.version);
    const since = stale.length ? ` The book’s own ${stale.join(" and ")} has changed since you began.` : "";
    const back = `Your draft of ${files.join(" and ")} is back. Press Run to try it.${since}`;
    this.say(files.length ? back : WELCOME);
    this.navigation.start();
    this.offerDrafts();
  }

  /** The list is unfolded while the editor holds the book's own code. */
  offerDrafts(unfolded = isEmpty(this.drafts.current)) {
    const list = one(this.panel, ".drafts");
    list.toggleAttribute("open", unfolded);
    listDrafts(list, this.drafts.spares(), {
      open: (spare) => {
        this.switchTo(spare);
        this.button("run").focus();
      },
      remove: (spare) => {
        this.drafts.remove(spare);
        this.offerDrafts(true);
        this.say("That draft is deleted.");
        this.panel.focus({ preventScroll: true });
      },
    });
  }

  /** @param {HTMLElement} opener */
  open(opener) {
    this.opener = opener;
    this.panel.hidden = false;
    keepCode(this.figure, { open: true });
    this.offerDrafts();
    this.figure.display.uncover();
    // On a phone, focus in the editor would cover the code with a keyboard.
    const typing = matchMedia("(pointer: fine)").matches;
    (typing ? this.editor.view.contentDOM : this.panel).focus({ preventScroll: true });
    // CodeMirror scrolls to its line in the next frame, and would move the page too.
    requestAnimationFrame(() => this.panel.scrollIntoView({ block: "start" }));
  }

  /** @param {{card: HTMLElement, challenge: Challenge}} chosen @param {HTMLElement} opener */
  openChallenge(chosen, opener) {
    const { title, settings, place } = chosen.challenge;
    this.open(opener);
    this.challengeView = new ChallengeView(one(this.panel, ".assignment"), this.figure, chosen);
    keepCode(this.figure, { challenge: title });
    this.execution.update();
    this.figure.open(settings);
    this.navigation.goTo(place);
  }

  /** Draw the figure again with the draft, if this very tab drew it so before. */
  async resume() {
    if (this.panel.isConnected && recallCode(this.figure).ran) await this.execution.run();
  }

  close() {
    this.panel.hidden = true;
    keepCode(this.figure, { open: false });
    this.opener.focus();
  }

  /** @param {string} file @param {string} text */
  changed(file, text) {
    const stored = this.drafts.change(file, text);
    this.execution.update();
    if (isEmpty(this.drafts.current)) this.clear();
    this.say(`Press Run to try your change.${stored ? "" : " This browser will not keep it for long."}`);
  }

  run() {
    if (isEmpty(this.drafts.current))
      return this.say("This is the book’s own code. Change something, then press Run.");
    this.execution.run();
    // Scroll the top of the drawing into sight, as far as the editor can stay in sight too.
    const hidden = this.figure.display.drawing.getBoundingClientRect().top + ROOM - innerHeight;
    const spare = one(this.panel, ".editor").getBoundingClientRect().top - 8;
    scrollBy({ top: Math.max(0, Math.min(hidden, spare)) });
  }

  reset() {
    const { file, lineNumber } = this.editor;
    this.switchTo();
    if (this.drafts.originals[file]) this.navigation.show(file, lineNumber);
    this.say("The book’s own code is back.");
  }

  /** @param {import("./drafts.js").Spare} [spare] or else the book's code */
  switchTo(spare) {
    this.execution.useOriginal();
    this.drafts.switchTo(spare);
    this.editor.reload();
    this.welcome();
  }

  clear() {
    this.editor.forgive();
    this.challengeView?.unmark();
    this.printed("");
  }

  // The execution and its runners use the rest.

  get challenge() {
    return this.challengeView?.challenge;
  }

  disengaged() {
    this.clear();
    this.say("The figure is back on the book’s code. Your changes are still here.");
  }

  started() {
    this.clear();
    keepCode(this.figure, { ran: false });
  }

  /** @param {string} text */
  printed(text) {
    Object.assign(one(this.panel, "pre"), { textContent: text, hidden: !text });
  }

  /** @param {Fault} fault */
  failed(fault) {
    if (!Object.hasOwn(this.drafts.current, fault.file)) return;
    this.editor.blame(fault);
    this.navigation.nameFile();
  }

  /** @param {boolean[] | undefined} passed */
  checked(passed) {
    this.challengeView?.mark(passed);
  }

  /** @param {boolean} same */
  drew(same) {
    keepCode(this.figure, { ran: true });
    this.editor.forgive();
    const outcome = same
      ? "Your code ran, and the figure came out just the same."
      : "Your code drew this figure.";
    this.say(this.challengeView?.verdict || outcome);
  }
}
