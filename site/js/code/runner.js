// Stands in for the engine while a figure runs a reader's code.

import { Problem } from "../lib/problem.js";
import * as engine from "../python/engine.js";
import { safeFault, safeShown } from "./sanitise.js";

/** @typedef {import("../figure/figure.js").Figure} Figure */
/** @typedef {object} Listener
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
  /** @param {Figure} figure @param {Edit["files"]} files @param {Listener} listener @param {Challenge} [challenge] */
  constructor(figure, files, listener, challenge) {
    this.figure = figure;
    this.listener = listener;
    /** A challenge is checked once, after the first drawing. */
    this.unchecked = challenge;
    runs += 1;
    this.edit = { files, run: runs };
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
    listener.printed("");
    /** @param {string} text */
    const onPrint = (text) => signal.aborted || listener.printed(text.slice(0, 5000));
    /** @type {Shown & Edited} */
    const answer = await engine.ask({ ...question, edit: this.edit }, signal, report, onPrint);
    signal.throwIfAborted();
    if (answer.fault) {
      const fault = safeFault(answer.fault);
      listener.failed(fault);
      if (/memory/i.test(fault.error)) release(figure); // a worker gives its memory back only by ending
      throw new Problem(fault.words);
    }
    const shown = safeShown(answer, figure, question.settings);
    if (question.draw) {
      await this.check(question.instrument, signal, report);
      listener.drew(answer.same === true);
    }
    return shown;
  }

  /** @param {string} instrument @param {AbortSignal} signal @param {(progress: Progress) => void} report */
  async check(instrument, signal, report) {
    if (!this.unchecked) return;
    const { settings, checks } = this.unchecked;
    if ((await engine.cost(settings.model ?? "")).ask) return this.listener.checked(undefined);
    signal.throwIfAborted();
    const edit = { ...this.edit, checks: checks.map(({ test }) => test) };
    /** @type {Shown & Edited} */
    const answer = await engine.ask({ instrument, settings, firm: [], draw: true, edit }, signal, report);
    signal.throwIfAborted();
    this.unchecked = undefined;
    this.listener.checked(checks.map((_, index) => answer.passed?.[index] === true));
  }
}
