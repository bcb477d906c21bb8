// Stands in for the engine while a figure runs one version of a reader's code.

import { Problem } from "../lib/problem.js";
import * as engine from "../python/engine.js";
import { safeFault, safeShown } from "./sanitise.js";

/** @typedef {import("../figure/figure.js").Figure} Figure */
/** @typedef {object} Listener
 * @property {Challenge | undefined} challenge
 * @property {() => void} started
 * @property {(text: string) => void} printed
 * @property {(fault: Fault) => void} failed
 * @property {(same: boolean) => void} drew
 * @property {(passed: boolean[] | undefined) => void} checked without a list, the model is not here yet */

/** Whose code the confined Python has run. No other figure may have it after that. @type {Figure | undefined} */
let tenant;
let runs = 0;

/** End the confined Python, if this figure has it. @param {Figure} figure */
export function release(figure) {
  if (tenant !== figure) return;
  engine.stop(true);
  tenant = undefined;
}

export class Runner {
  started = false;

  /** @param {Figure} figure @param {Edit["files"]} files @param {Listener} listener */
  constructor(figure, files, listener) {
    this.figure = figure;
    this.listener = listener;
    /** A challenge is checked once, after the first drawing. */
    this.unchecked = listener.challenge;
    runs += 1;
    this.edit = { files, run: runs };
  }

  /** The reader may type on during a run. Its faults and verdicts are then about code that has gone. */
  get isCurrent() {
    return this.figure.edit === this;
  }

  stop() {
    release(this.figure);
  }

  /** @type {typeof engine.ask} */
  async ask(question, signal, report) {
    const { figure, listener } = this;
    signal.throwIfAborted();
    if (tenant && tenant !== figure) release(tenant);
    tenant = figure;
    if (!this.started) listener.started();
    this.started = true;
    listener.printed("");
    /** @param {string} text */
    const onPrint = (text) => signal.aborted || listener.printed(text.slice(0, 5000));
    /** @type {Shown & Edited} */
    const answer = await engine.ask({ ...question, edit: this.edit }, signal, report, onPrint);
    signal.throwIfAborted();
    if (answer.fault) {
      const fault = safeFault(answer.fault);
      if (this.isCurrent) listener.failed(fault);
      if (/memory/i.test(fault.error)) release(figure); // a worker gives its memory back only by ending
      throw new Problem(fault.words);
    }
    const shown = safeShown(answer, figure, question.settings);
    if (question.draw && this.isCurrent) await this.check(question.instrument, signal, report);
    if (question.draw && this.isCurrent) listener.drew(answer.same === true);
    return shown;
  }

  /** @param {string} instrument @param {AbortSignal} signal @param {(progress: Progress) => void} report */
  async check(instrument, signal, report) {
    if (!this.unchecked) return;
    const { settings, checks, place } = this.unchecked;
    if ((await engine.cost(settings.model ?? "")).ask) return this.listener.checked(undefined);
    signal.throwIfAborted();
    const edit = { ...this.edit, checks: checks.map(({ test }) => test), checked: place.file };
    /** @type {Shown & Edited} */
    const answer = await engine.ask({ instrument, settings, firm: [], draw: true, edit }, signal, report);
    signal.throwIfAborted();
    this.unchecked = undefined;
    if (this.isCurrent) this.listener.checked(checks.map((_, index) => answer.passed?.[index] === true));
  }
}
