// One figure. Its record says what the reader asked for; its controls and drawing are derived from that.

import { ROOT } from "../downloads/downloads.js";
import { all, hasFlag, one } from "../lib/dom.js";
import { agreeOn, each, pick } from "../lib/objects.js";
import { Problem } from "../lib/problem.js";
import * as engine from "../python/engine.js";
import { answer, recording } from "./answers.js";
import { Controls } from "./controls.js";
import { Display } from "./display.js";
import { listenToForm } from "./form.js";
import { readFile } from "./media.js";
import { FigureRecord } from "./record.js";
import { Checker } from "./rules.js";
import { listenToDrawing, pressHeld } from "./touch.js";
import { ViewState } from "./views.js";

/** An address with ?unmasked shows the rude words that a model produces. */
const UNMASKED = hasFlag("unmasked");
const MASKED = "A rude word from the model is shown with stars.";

export class Figure {
  request = new AbortController();
  /** Of the newest request. @type {Cause} */
  cause = {};
  /** The labels of parts that were pressed again before their drawing came. @type {string[]} */
  held = [];
  /** The last drawing to arrive after the page did. @type {Shown | undefined} */
  shown;
  /** Takes the place of the engine and the recordings while the reader's own code is in use.
   * @type {{ask: typeof engine.ask, stop: () => void} | undefined} */
  edit;

  /** @param {HTMLElement} element @param {(figure: Figure) => void} onChange
   * @param {string} scope sets its record apart from those of the same figure in other frames */
  constructor(element, onChange, scope) {
    this.element = element;
    this.id = element.dataset.figure ?? "";
    this.instrument = element.dataset.instrument ?? "";
    this.onChange = onChange;
    /** @type {Spec} */
    this.spec = JSON.parse(element.dataset.spec ?? "");
    /** The same in its chapter and on a page of its own. */
    this.key = `${new URL(this.spec.page, ROOT).pathname}#${this.id}`;
    this.names = Object.keys(this.spec.rules.parameters);
    this.controls = new Controls(element);
    this.checker = new Checker(this.spec, this.controls);
    this.record = new FigureRecord(this.key + scope, this.spec, this.controls);
    this.display = new Display(element, () => this.record.uncover());
    this.views = new ViewState(one(element, ".stage"), this.spec.views, (choice) => {
      this.record.change(choice);
      this.announce();
    });
    /** What the drawing shows. */
    this.drawn = pick(this.spec.start, this.names);
    /** What the controls say: the record, with each value fitted as it last was. */
    this.state = this.drawn;
    listenToDrawing(this);
    listenToForm(this);
    this.resume();
  }

  /** Show what the tab remembers, and whatever was done to the controls before this script arrived. */
  resume() {
    const early = this.controls.differences(this.state);
    if (Object.keys(early).length) this.record.change(early);
    if (this.record.uncovered) this.display.uncover();
    if (Object.keys(this.record.changes).length) this.run({});
    else this.markButtons();
  }

  /** The empty name is Python alone. */
  get model() {
    return this.state.model ?? "";
  }

  get limits() {
    return (this.shown ?? this.spec).limits;
  }

  /** Whether the outcome still waits for the reader's guess. */
  get covered() {
    return Boolean(this.element.querySelector(".cover"));
  }

  /** Whether the controls say all of this already. @param {Settings} settings */
  says(settings) {
    return agreeOn(this.state, settings, Object.keys(settings));
  }

  /** What the controls say, and the views that go with it. */
  get settings() {
    const asked = Object.keys(this.spec.rules.views).filter((name) => this.record.asked[name]);
    const views = this.state === this.drawn ? this.views.chosen : pick(this.record.asked, asked);
    return { ...this.state, ...views };
  }

  /** A link says of a file only that there was one. @param {Settings} settings */
  fragmentOf(settings) {
    const files = this.controls.media.filter((name) => this.controls.isFile(settings, name));
    const pairs = { ...(this.id && { figure: this.id }), ...settings, ...each(files, () => "own") };
    return new URLSearchParams(pairs).toString();
  }

  /** For an address, which the browser's history keeps. It is empty if that would give away words or a file
   * that the address does not hold already. */
  get publicFragment() {
    const { record, state } = this;
    const address = new URLSearchParams(location.hash.slice(1));
    const secret = record.own.some((name) => state[name] !== address.get(name));
    return secret || this.checker.refusal(state, {}) ? "" : this.fragmentOf(this.settings);
  }

  /** The numbers in the drawing. */
  async tables() {
    return (this.shown ?? (await recording(this, this.drawn)))?.tables ?? [];
  }

  /** Fetch a state's recording ahead of time, if it has one. @param {Settings} settings */
  expect(settings) {
    recording(this, settings).catch(() => {});
  }

  /** Show a whole state from the book, views included. @param {Settings} settings */
  open(settings) {
    this.record.replace(settings);
    this.run({});
  }

  /** The same from a link, which may hold anything. One made from a covered figure leaves it covered.
   * @param {Settings} link */
  follow({ covered, ...link }) {
    const { settings, notes } = this.checker.known(link);
    if (covered && this.covered && this.says(pick(settings, this.names))) return;
    this.record.replace(settings, Object.keys(settings));
    this.run({ told: Object.keys(settings), notes });
  }

  /** @param {Settings} changes @param {string} [typed] the input that they were typed in */
  change(changes, typed) {
    const { record, controls } = this;
    record.change(changes);
    // Another model may not take a value. That is worth a word, unless the book chose it for another text.
    const sameText = agreeOn(record.asked, this.drawn, controls.texts);
    const told = "model" in changes ? this.names.filter((name) => sameText || !record.isGiven(name)) : [];
    if (this.cause.typed && this.cause.typed !== typed) told.push(this.cause.typed); // it may have been refused
    this.run({ typed, told }, Object.keys(changes));
  }

  /** The reader has chosen a picture or a sound. @param {Element} part of its control @param {File} file */
  bring(part, file) {
    this.attempt(async (signal) => {
      const changes = await readFile(part, file);
      if (!signal.aborted) this.change(changes);
    });
  }

  /** Draw what the record asks for. @param {Cause} cause @param {string[]} changed the controls to set at once */
  run(cause = this.cause, changed = this.names) {
    const asked = pick(this.record.asked, this.names);
    const first = this.checker.fit(asked);
    this.cause = cause;
    this.write({ ...this.state, ...pick(first.state, changed) });
    this.display.note([]);
    const limits = agreeOn(first.state, this.drawn, this.controls.subject) ? this.limits : {};
    const typed = pick(asked, [cause.typed ?? ""]);
    const refusal = this.checker.refusal({ ...first.state, ...typed }, limits, cause.typed);
    return this.attempt(async (signal) => {
      if (refusal) throw new Problem(refusal);
      const outcome = await answer(this, first.state, cause, signal);
      const notes = [...Object.values(first.fitted), ...outcome.notes];
      signal.throwIfAborted();
      this.tell({ ...outcome, notes, fitted: { ...first.fitted, ...outcome.fitted } });
      if (outcome.shown) return this.paint(outcome.shown, outcome.source);
      this.write(outcome.state);
      const [{ bytes }, smallBytes] = await Promise.all([engine.cost(this.model), this.smallCost()]);
      if (!signal.aborted) this.display.offer(this.model, bytes, smallBytes);
    });
  }

  /** The newest request wins. @param {(signal: AbortSignal) => Promise<void>} work */
  async attempt(work) {
    this.leave();
    this.request = new AbortController();
    const { signal } = this.request;
    this.display.set("busy");
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) await this.fail(error, signal);
    }
  }

  /** What the small model would cost, if it could stand in for the chosen one. */
  async smallCost() {
    const willDo = this.spec.small && this.model !== SITE.small;
    return willDo ? (await engine.cost(SITE.small)).bytes : undefined;
  }

  /** @param {unknown} error @param {AbortSignal} [signal] */
  async fail(error, signal) {
    const { message, retry } =
      error instanceof Problem ? error : new Problem(`Something went wrong: ${error}`, true);
    const smallBytes = retry ? await this.smallCost() : undefined;
    if (!signal?.aborted) this.display.problem(message, retry, smallBytes);
  }

  stop() {
    if (this.edit) return this.edit.stop();
    // The wait may be for a recording, which stopping Python would not end.
    this.leave();
    engine.stop();
    this.display.problem("Stopped.", true);
  }

  /** Put a message away. The drawing stays dim if it is not what the controls say. */
  dismiss() {
    this.display.message?.toggleAttribute("hidden", true);
    if (this.state === this.drawn && !this.edit) this.display.set("ready");
  }

  /** @param {Settings} state */
  write(state) {
    this.state = state;
    this.controls.write(state, this.cause.typed);
    this.announce();
  }

  /** @param {Shown} shown @param {"recorded" | "live"} source */
  paint(shown, source = "live") {
    this.shown = UNMASKED ? { ...shown, ...shown.unmasked } : shown;
    const akin = agreeOn(this.state, this.drawn, this.controls.subject);
    this.drawn = { ...shown.state, ...pick(this.state, this.controls.idle(shown.state)) };
    this.controls.limit(shown.limits);
    this.display.paint(this.shown, this.edit ? "edited" : source, akin);
    this.views.adopt(this.shown.views, this.record.asked);
    this.display.set("ready");
    this.write(this.drawn);
    pressHeld(this);
  }

  /** Show the notes that the request's cause makes worth a word. @param {import("./answers.js").Outcome} outcome */
  tell({ notes, fitted, shown }) {
    const { told = [], notes: earlier = [] } = this.cause;
    const idle = this.controls.idle(this.state);
    const quiet = Object.keys(fitted).filter((name) => !told.includes(name) || idle.includes(name));
    const worthAWord = notes.filter((note) => !quiet.some((name) => fitted[name] === note));
    this.display.note([...earlier, ...worthAWord, ...(shown?.unmasked && !UNMASKED ? [MASKED] : [])]);
  }

  markButtons() {
    const { settings, record, element } = this;
    const presets = this.spec.presets.map((_, index) => record.preset(index));
    const fitting = (/** @type {string[]} */ names) => presets.filter((one) => agreeOn(one, settings, names));
    // Views count only where nothing else tells two presets apart.
    const alike = fitting(this.names);
    const chosen = alike.length > 1 ? fitting([...this.names, ...Object.keys(this.views.views)]) : alike;
    for (const button of all(element, "[data-preset]")) {
      button.ariaPressed = String(chosen.includes(presets[Number(button.dataset.preset)]));
    }
    const [lost] = record.aside ? record.ownIn(record.aside) : [];
    const noun = /** @type {HTMLElement | null} */ (this.controls.inputs.get(lost)?.closest(".media"));
    const textContent = `Back to your ${noun?.dataset.media ?? "words"}`;
    Object.assign(one(element, "[data-do=return]"), { hidden: !lost, textContent });
  }

  announce() {
    this.markButtons();
    // In this tab its own page has the record already. The fragment is for another tab.
    const hash = this.record.own.length ? "" : this.publicFragment;
    for (const link of all(this.element, "a.alone")) Object.assign(link, { hash });
    this.onChange(this);
  }

  /** Drop whatever is under way. */
  leave() {
    this.request.abort();
    this.held = [];
    this.views.pause();
  }
}
