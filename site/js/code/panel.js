// The panel in a figure where its code is read, changed and run.

import { hit, make, one, say } from "../lib/dom.js";
import { draftKey, loadDraft, saveDraft } from "./drafts.js";
import { Editor } from "./editor.js";
import { Runner, release } from "./runner.js";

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
  <button type="button" data-code="restore" hidden>Bring my changes back</button>
  <button type="button" data-code="close">Close</button>
  <p role="status"></p>
</div>
<pre role="log" aria-label="What your code printed" tabindex="0" hidden></pre>`;

/** How much of a drawing, in pixels, should show after Run. */
const ROOM = 320;
const WELCOME = "This is the Python that makes the figure. Change anything: Reset code puts it back.";

export class CodePanel {
  /** @type {import("./challenge.js").ChallengeView | undefined} */
  task;
  /** What Reset last threw away. @type {import("./drafts.js").Draft} */
  discarded = {};
  /** Where the keyboard goes back to. @type {HTMLElement | undefined} */
  opener;
  /** Whether the drawing on show came from the reader's code. */
  hasDrawn = false;

  /** @param {import("../figure/figure.js").Figure} figure @param {Sources} sources */
  constructor(figure, sources) {
    this.figure = figure;
    this.originals = sources.files;
    this.tour = sources.tours[figure.instrument];
    this.key = draftKey(figure.id);
    this.draft = loadDraft(this.key);
    this.panel = make("div", { className: "code-panel", innerHTML: PANEL });
    Object.assign(this.panel, { role: "group", ariaLabel: "The code", tabIndex: -1 });
    one(figure.element, ".stage").before(this.panel);
    this.menu = /** @type {HTMLSelectElement} */ (one(this.panel, "select"));
    this.editor = new Editor(
      one(this.panel, ".editor"),
      (file) => this.text(file),
      (file, text) => this.changed(file, text),
      () => this.run(),
    );
    this.offerSpots();
    this.listen();
    this.welcome();
  }

  /** @param {string} file */
  text(file) {
    return (this.draft[file] ?? this.originals[file])?.text ?? "";
  }

  /** @param {string} action */
  button(action) {
    return /** @type {HTMLButtonElement} */ (one(this.panel, `[data-code=${action}]`));
  }

  /** @param {string} words */
  say(words) {
    say(one(this.panel, "[role=status]"), words);
  }

  offerSpots() {
    for (const spot of this.tour.shortcuts) {
      const button = make("button", { type: "button", onclick: () => this.goTo(spot) }, spot.label);
      one(this.panel, ".spots div").append(button);
    }
    const listed = new Set(this.tour.functions.map(({ file }) => file));
    const strays = Object.keys(this.draft).filter((file) => !listed.has(file));
    const spots = [...this.tour.functions, ...strays.map((file) => ({ label: "your draft", file, line: 1 }))];
    this.menu.append(make("option", { disabled: true }));
    for (const label of [...listed, ...strays]) {
      const group = make("optgroup", { label });
      group.append(...spots.filter(({ file }) => file === label).map((spot) => new Option(spot.label)));
      this.menu.append(group);
    }
    this.menu.onchange = () => this.goTo(spots[this.menu.selectedIndex - 1]);
    this.menu.onblur = () => this.nameFile();
  }

  nameFile() {
    this.menu.options[0].text = this.editor.file;
    this.menu.selectedIndex = 0;
  }

  listen() {
    const { panel, figure } = this;
    // The figure would take these for a change of its settings, and the page for its own shortcuts.
    for (const type of ["input", "compositionstart", "compositionend"])
      panel.addEventListener(type, (event) => event.stopPropagation());
    one(panel, ".editor").addEventListener("keydown", (event) => event.stopPropagation());
    for (const action of /** @type {const} */ (["run", "stop", "reset", "restore", "close"]))
      this.button(action).onclick = () => this[action]();
    /** @param {Event} event */
    const beforeFigure = (event) => {
      // To refuse the download that a first run needs is to refuse that run.
      const declined = hit(event, "[data-do=back]") && !this.hasDrawn;
      if (!figure.edit || !(declined || hit(event, "[data-do=reset]"))) return;
      this.disengage();
      this.say("The figure is back on the book’s code. Your changes are still here.");
    };
    figure.element.addEventListener("click", beforeFigure, { capture: true });
    new MutationObserver(() => this.follow()).observe(figure.element, { attributeFilter: ["data-status"] });
    addEventListener("glassloom:leave", () => this.leave(), { once: true });
  }

  leave() {
    release(this.figure);
    this.editor.view.destroy();
  }

  /** Keep up with what the figure is doing. */
  follow() {
    if (!this.figure.element.hasAttribute("data-edited")) this.hasDrawn = false;
    const status = this.figure.edit && this.figure.element.dataset.status;
    const stop = this.button("stop");
    if (status !== "busy" && document.activeElement === stop) this.button("run").focus();
    stop.disabled = status !== "busy";
    if (status === "busy") this.say("Running your code…");
    if (status === "offer") this.say("Your code will run once the download below is here.");
    if (status === "problem") this.say("That run did not finish. The reason is just below.");
  }

  welcome() {
    const files = Object.keys(this.draft);
    const stale = files.filter((file) => this.draft[file].version !== this.originals[file]?.version);
    const since = stale.length ? ` The book’s own ${stale.join(" and ")} has changed since you began.` : "";
    this.say(
      files.length
        ? `Your draft of ${files.join(" and ")} is back. It runs only when you press Run.${since}`
        : WELCOME,
    );
    if (files.length) this.show(files[0], this.firstChange(files[0]));
    else this.goTo(this.tour.shortcuts[0]);
  }

  /** @param {string} file */
  firstChange(file) {
    const original = this.originals[file]?.text.split("\n") ?? [];
    const lines = this.text(file).split("\n");
    return lines.findIndex((line, index) => line !== original[index]) + 1;
  }

  /** Where a line of the original has got to, among the reader's changes. @param {string} file @param {number} line */
  moved(file, line) {
    const wanted = this.originals[file]?.text.split("\n")[line - 1];
    const lines = this.text(file).split("\n");
    const found = [...lines.keys()].filter((index) => lines[index] === wanted).map((index) => index + 1);
    return found.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? line;
  }

  /** @param {Spot} spot */
  goTo({ file, line }) {
    this.show(file, this.moved(file, line));
  }

  /** @param {string} file @param {number} line */
  show(file, line) {
    this.editor.open(file);
    this.editor.goTo(line);
    // The arrow keys step through a menu that has the focus, so it must keep its place.
    if (document.activeElement !== this.menu) this.nameFile();
  }

  /** @param {HTMLElement | undefined} opener */
  open(opener) {
    this.opener = opener;
    this.panel.hidden = false;
    this.figure.display.uncover();
    // On a phone, focus in the editor would cover the code with a keyboard.
    const typing = matchMedia("(pointer: fine)").matches;
    (typing ? this.editor.view.contentDOM : this.panel).focus({ preventScroll: true });
    // CodeMirror scrolls to its line in the next frame, and would move the page too.
    requestAnimationFrame(() => this.panel.scrollIntoView({ block: "start" }));
  }

  close() {
    this.panel.hidden = true;
    this.opener?.focus();
  }

  /** @param {import("./challenge.js").ChallengeView} task */
  take(task) {
    this.task = task;
    const place = one(this.panel, ".assignment");
    place.replaceChildren(task.task, task.checks);
    place.hidden = false;
    this.figure.open(task.challenge.settings);
    this.goTo(task.challenge.place);
  }

  /** @param {string} file @param {string} text */
  changed(file, text) {
    const { [file]: before, ...others } = this.draft;
    const { version } = before ?? this.originals[file] ?? { version: "" };
    this.keep(text === this.originals[file]?.text ? others : { ...others, [file]: { text, version } });
  }

  /** @param {import("./drafts.js").Draft} draft */
  keep(draft) {
    this.draft = draft;
    this.button("restore").hidden = true;
    const saved = saveDraft(this.key, draft);
    this.say(`Press Run to try your change.${saved ? "" : " This browser will not keep it after a reload."}`);
  }

  run() {
    const { figure } = this;
    const files = Object.fromEntries(Object.entries(this.draft).map(([file, { text }]) => [file, text]));
    if (!Object.keys(files).length) {
      this.useOriginal();
      return this.say("This is the book’s own code. Change something, then press Run.");
    }
    this.clear();
    figure.edit = new Runner(figure, files, this, this.task?.challenge);
    figure.element.toggleAttribute("data-edited", true);
    figure.run();
    this.makeRoom();
  }

  /** Scroll the top of the drawing into sight, as far as the editor can stay in sight too. */
  makeRoom() {
    const hidden = this.figure.display.drawing.getBoundingClientRect().top + ROOM - innerHeight;
    const spare = one(this.panel, ".editor").getBoundingClientRect().top - 8;
    scrollBy({ top: Math.max(0, Math.min(hidden, spare)) });
  }

  stop() {
    release(this.figure);
  }

  reset() {
    const { draft, editor } = this;
    const line = editor.lineNumber;
    this.replace({});
    if (this.originals[editor.file]) editor.goTo(line);
    else this.goTo(this.tour.shortcuts[0]);
    if (Object.keys(draft).length) this.discarded = draft;
    this.button("restore").hidden = !Object.keys(this.discarded).length;
    this.useOriginal();
    this.say("The book’s own code is back.");
  }

  restore() {
    this.replace(this.discarded);
    this.welcome();
    this.button("run").focus();
  }

  /** @param {import("./drafts.js").Draft} draft */
  replace(draft) {
    this.keep(draft);
    this.editor.reload();
  }

  useOriginal() {
    if (!this.figure.edit) return;
    this.disengage();
    this.figure.run();
  }

  disengage() {
    this.figure.leave();
    this.figure.edit = undefined;
    // A drawing by the reader's code keeps its mark until the book's code has replaced it.
    if (!this.hasDrawn) this.figure.element.removeAttribute("data-edited");
    release(this.figure);
    this.clear();
  }

  clear() {
    this.editor.forgive();
    this.task?.forget();
    this.printed("");
  }

  // A runner calls the rest.

  /** @param {string} text */
  printed(text) {
    Object.assign(one(this.panel, "pre"), { textContent: text, hidden: !text });
  }

  /** @param {Fault} fault */
  failed(fault) {
    if (!Object.hasOwn(this.draft, fault.file)) return;
    this.editor.blame(fault);
    this.nameFile();
  }

  /** @param {boolean[] | undefined} passed */
  checked(passed) {
    this.task?.mark(passed);
  }

  /** @param {boolean} same */
  drew(same) {
    this.hasDrawn = true;
    this.editor.forgive();
    const outcome = same
      ? "Your code ran, and the figure came out just the same."
      : "Your code drew this figure.";
    this.say(this.task?.verdict || outcome);
  }
}
