// One figure: takes each state that the reader asks for to a recording, or else to Python.

import { all, hasFlag, one } from "../lib/dom.js";
import { Problem } from "../lib/problem.js";
import { importChecked } from "../lib/scripts.js";
import * as engine from "../python/engine.js";
import { Controls } from "./controls.js";
import { Display } from "./display.js";
import { listenToForm } from "./form.js";
import { forLink, readFile, withSamples } from "./media.js";
import { recorded } from "./recordings.js";
import { listenToDrawing, pressHeld } from "./touch.js";
import { ViewState } from "./views.js";

/** An address with ?unmasked shows the rude words that a model produces. */
const UNMASKED = hasFlag("unmasked");
const MASKED = "A rude word from the model is shown with stars.";

/** `typed` inputs keep what is in them, and a bad value there is an error. `strange` settings come from a link.
 * @typedef {{typed?: string[], strange?: Settings}} Origin */

export class Figure {
  request = new AbortController();
  /** Slow extras that the reader asked for on this text. @type {string[]} */
  requested = [];
  /** The labels of parts that were pressed again before their drawing came. @type {string[]} */
  held = [];
  /** @type {Origin} */
  origin = {};
  /** The last drawing to arrive after the page did. @type {Shown | undefined} */
  shown;
  /** Takes the place of the engine and the recordings while the reader's own code is in use.
   * @type {{ask: typeof engine.ask, stop: () => void} | undefined} */
  edit;

  /** @param {HTMLElement} element @param {(figure: Figure) => void} onChange */
  constructor(element, onChange) {
    this.element = element;
    this.id = element.dataset.figure ?? "";
    this.instrument = element.dataset.instrument ?? "";
    this.onChange = onChange;
    /** @type {Spec} */
    this.spec = JSON.parse(element.dataset.spec ?? "");
    this.controls = new Controls(element);
    this.display = new Display(element);
    this.views = new ViewState(one(element, ".stage"), this.spec.views, () => this.announce());
    this.names = Object.keys(this.spec.start).filter((name) => this.controls.inputs.has(name));
    /** What the controls say. */
    this.state = this.parameters(this.spec.start);
    /** What the drawing shows. */
    this.drawn = this.state;
    this.views.wished = { ...this.spec.start };
    listenToDrawing(this);
    listenToForm(this);
    // On a slow network the controls can be used before this script arrives.
    const early = this.controls.differences(this.state);
    if (Object.keys(early).length) this.change(early);
  }

  /** @param {Settings} settings @returns {Settings} */
  parameters(settings) {
    return Object.fromEntries(this.names.map((name) => [name, settings[name] ?? this.spec.defaults[name]]));
  }

  /** Everything that a link needs. */
  get settings() {
    const wished = Object.entries(this.views.wished).filter(([name]) => name in this.views.views);
    return { ...this.state, ...(this.state === this.drawn ? this.views.chosen : Object.fromEntries(wished)) };
  }

  /** Whether a state has the drawing's model and text, and so its limits too. @param {Settings} state */
  hasDrawnInput(state) {
    return this.controls.subject.every((name) => state[name] === this.drawn[name]);
  }

  /** The settings that may be fitted to a new text without a word. If the model is new too, a value that the
   * reader chose is worth one. */
  followingText() {
    const { state, drawn, spec } = this;
    if (this.controls.texts.every((name) => state[name] === drawn[name])) return [];
    const given = (/** @type {string} */ name) =>
      [spec.start, ...spec.presets].some((preset) => preset[name] === state[name]);
    return this.names.filter((name) => state.model === drawn.model || given(name));
  }

  /** Whether the outcome still waits for the reader's guess. */
  get covered() {
    return Boolean(this.element.querySelector(".cover"));
  }

  /** Whether the controls say all of this already. @param {Settings} settings */
  says(settings) {
    return Object.entries(settings).every(([name, value]) => this.state[name] === value);
  }

  /** Text that was refused may be far too long for an address. */
  get fragment() {
    return this.controls.problem(this.state, []) ? this.drawnFragment : this.fragmentOf(this.settings);
  }

  get drawnFragment() {
    return this.fragmentOf({ ...this.drawn, ...this.views.chosen });
  }

  /** @param {Settings} settings */
  fragmentOf(settings) {
    return new URLSearchParams(forLink(settings, this.controls)).toString();
  }

  /** The numbers in the drawing. */
  async tables() {
    return (this.shown ?? (await this.recording(this.drawn)))?.tables ?? [];
  }

  stop() {
    if (this.edit) return this.edit.stop();
    // The wait may be for a recording, which stopping Python would not end.
    this.leave();
    engine.stop();
    this.display.problem("Stopped.", true);
  }

  /** Show a whole state, views included. A link made from a covered figure leaves it covered.
   * @param {Settings} wanted */
  open({ covered, ...settings }, fromLink = false) {
    if (covered && this.covered && this.says(this.parameters(settings))) return;
    this.views.wished = { ...settings };
    this.requested = this.controls.onRequest.filter((name) => fromLink && name in settings);
    const state = this.parameters(settings);
    // Python fits its own defaults to the model and text without a word, so they are left to it.
    this.go(state, fromLink ? { strange: this.id ? { ...settings, ...state } : settings } : {});
  }

  /** @param {Settings} changes @param {Origin} origin */
  change(changes, origin = {}) {
    if (this.controls.subject.some((name) => name in changes)) {
      this.views.wished = {};
      this.requested = [];
    }
    this.requested = [
      ...this.requested,
      ...this.controls.onRequest.filter((name) => changes[name] === "true"),
    ];
    this.go({ ...this.state, ...changes }, origin);
  }

  /** Fetch a state's recording ahead of time, if it has one. @param {Settings} settings */
  expect(settings) {
    this.recording(settings).catch(() => {});
  }

  /** @param {Settings} state @param {string[]} names the settings that must match */
  recording(state, names = this.names) {
    // An input that the chosen model does not use has no say in which drawing is right.
    const idle = this.controls.idle(state);
    return recorded(
      this.spec.index,
      this.names.map((name) => (names.includes(name) && !idle.includes(name) ? state[name] : null)),
    );
  }

  /** The newest request wins. @param {Settings} state @param {Origin} origin */
  async go(state, origin = {}) {
    const signal = this.begin();
    const typed = origin.typed ?? [];
    [this.state, this.origin] = [{ ...state }, origin];
    this.controls.write(state, typed);
    this.display.note([]);
    this.markPresets();
    const problem = this.controls.problem(state, this.hasDrawnInput(state) ? typed : []);
    if (problem) return this.display.problem(problem, false);
    this.display.set("busy");
    try {
      this.announce();
      await this.resolve(origin, signal);
    } catch (error) {
      if (!signal.aborted) this.fail(error);
    }
  }

  /** @param {unknown} error */
  fail(error) {
    if (error instanceof Problem) this.display.problem(error.message, error.retry);
    else this.display.problem(`Something went wrong: ${error}`, true);
  }

  /** The reader has chosen a picture or a sound. @param {HTMLInputElement} input */
  async bring(input) {
    const signal = this.begin();
    this.display.set("busy");
    try {
      const changes = await readFile(input);
      if (!signal.aborted) this.change(changes);
    } catch (error) {
      if (!signal.aborted) this.fail(error);
    }
  }

  /** Leave the last request, and give the signal for what replaces it. */
  begin() {
    this.leave();
    this.request = new AbortController();
    return this.request.signal;
  }

  /** @param {Origin} origin @param {AbortSignal} signal */
  async resolve({ typed = [], strange }, signal) {
    const report = (/** @type {Progress} */ progress) => this.display.progress(progress);
    const quiet = strange ? [] : this.followingText();
    /** @param {Settings} settings @param {boolean} draw */
    const ask = async (settings, draw) => {
      const question = { instrument: this.instrument, settings, firm: typed, draw };
      const answer = await (this.edit ?? engine).ask(question, signal, report);
      return { ...answer, notes: answer.notes.filter((note) => !this.controls.isRule(note, quiet)) };
    };
    const anyExtras = !this.controls.onRequest.some((name) => strange && name in strange);
    let { state, notes } = withSamples(this.state, this.controls);
    let shown = await this.nearestRecording(state, anyExtras);
    // Python checks doubtful settings first, so that nobody is asked to download a model for a mistake.
    const unknown = Object.keys(strange ?? {}).some((name) => !(name in state || name in this.views.views));
    const unchecked = this.hasDrawnInput(state) ? typed : [...typed, ...this.controls.texts];
    if (unknown || (!shown && (strange || this.controls.needPython(state, unchecked)))) {
      if (!(await engine.cost("")).ask) ({ state, notes } = await ask(strange ?? state, false));
      else if (strange) {
        // Without it, the offer stands, and Python checks the link afterwards.
        const mending = await importChecked("mending", () => import("./mending.js")).catch(() => undefined);
        if (mending) ({ state, notes } = await mending.mended(this, { state, notes }, strange));
      }
      shown = await this.nearestRecording(state, anyExtras);
    }
    signal.throwIfAborted();
    if (shown) {
      this.requested = [];
      return this.paint(shown, "recorded", notes, typed);
    }

    state = this.state = this.withExtras(
      state,
      (name) => state[name] === "true" && this.requested.includes(name),
    );
    this.controls.write(state, typed);
    this.display.note(notes);
    const model = state.model ?? "";
    const [cost, small] = await Promise.all([engine.cost(model), engine.cost(SITE.small)]);
    signal.throwIfAborted();
    const smallWillDo = this.spec.small && model !== SITE.small;
    if (cost.ask) return this.display.offer(model, cost.bytes, smallWillDo ? small.bytes : null);
    shown = await ask(state, true);
    signal.throwIfAborted();
    this.paint(shown, "live", notes, typed);
  }

  /** @param {Settings} state @param {(name: string) => boolean} on @returns {Settings} */
  withExtras(state, on) {
    return {
      ...state,
      ...Object.fromEntries(this.controls.onRequest.map((name) => [name, String(on(name))])),
    };
  }

  /** @param {Settings} state @param {boolean} anyExtras whether the slow extras may differ from the state's */
  async nearestRecording(state, anyExtras) {
    if (this.edit) return undefined;
    const unasked = this.withExtras(state, (name) => this.requested.includes(name));
    try {
      const exact = await this.recording(state);
      if (exact || !anyExtras) return exact;
      return (await this.recording(this.withExtras(state, () => true))) ?? (await this.recording(unasked));
    } catch (error) {
      // With no network the recordings may be out of reach, while Python and the weights are here.
      if (!engine.started()) throw error;
    }
  }

  /** @param {Shown} shown @param {"recorded" | "live"} source @param {string[]} notes @param {string[]} typed */
  paint(shown, source, notes, typed) {
    if (UNMASKED) shown = { ...shown, ...shown.unmasked };
    else if (shown.unmasked) notes = [...notes, MASKED];
    this.shown = shown;
    const akin = this.hasDrawnInput(this.state);
    const idle = this.controls.idle(shown.state).map((name) => [name, this.state[name]]);
    this.state = this.drawn = { ...shown.state, ...Object.fromEntries(idle) };
    this.controls.limit(shown.limits);
    this.controls.write(this.state, typed);
    this.display.paint(shown, this.edit ? "edited" : source, akin);
    this.views.adopt(shown.views);
    this.display.set("ready");
    this.display.note([...notes, ...shown.notes]);
    this.announce();
    pressHeld(this);
  }

  markPresets() {
    const { settings } = this;
    /** @param {string[]} names */
    const fitting = (names) =>
      this.spec.presets.filter((preset) => names.every((name) => preset[name] === settings[name]));
    // Views count only where nothing else tells two presets apart.
    const alike = fitting(this.names);
    const chosen = alike.length > 1 ? fitting([...this.names, ...Object.keys(this.views.views)]) : alike;
    for (const button of all(this.element, "[data-preset]")) {
      button.ariaPressed = String(chosen.includes(this.spec.presets[Number(button.dataset.preset)]));
    }
  }

  announce() {
    this.markPresets();
    for (const link of all(this.element, "a.alone")) Object.assign(link, { hash: this.fragment });
    this.onChange(this);
  }

  /** Drop whatever is under way. */
  leave() {
    this.request.abort();
    this.held = [];
    this.views.pause();
  }
}
