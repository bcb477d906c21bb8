// Answers the questions that recordings cannot. One Python serves the tab, across chapters.
// Code that a reader has edited gets a second one, which is confined and disposable.

import { isLight, keptFiles } from "../downloads/downloads.js";
import { Problem } from "../lib/problem.js";
import { Python } from "./python.js";

/** How long a run that nobody wants any more may hold up the next. A restart costs about as much. */
const PATIENCE = 4000;
/** How long a download goes on with nobody waiting. The next keystroke will want it again. */
const GRACE = 2000;
const CAN_RUN = typeof WebAssembly === "object";
const RESTART = new Problem("Python was restarted.", true);
const EVICTED = new Problem("This was paused, to leave enough memory for another figure.", true);
const STOPPED = new Problem("Stopped.", true);

/** Each Python, by whether it is the confined one. @type {Map<boolean, Python>} */
const running = new Map();
/** Those that have been given a large model. @type {WeakSet<Python>} */
const laden = new WeakSet();
/** Models that the reader has agreed to download. The empty name is Python alone. @type {Set<string>} */
const agreed = new Set();

/** @param {boolean} confined */
function python(confined) {
  if (!CAN_RUN) {
    throw new Problem(
      "This browser has WebAssembly turned off, and the model needs it. Turn it on, or use another browser. The presets still work.",
    );
  }
  const last = running.get(confined);
  const current = last && !last.closed ? last : new Python(confined);
  running.set(confined, current);
  return current;
}

/** @param {string} model */
const isLarge = (model) => Object.hasOwn(SITE.models, model) && model !== SITE.small;

/** A phone has no room for large models in both Pythons. @param {Python} current @param {string} model */
function makeRoom(current, model) {
  const other = running.get(!current.confined);
  if (!isLarge(model)) return;
  laden.add(current);
  if (other && laden.has(other)) other.close(EVICTED);
}

/** @param {string} model */
export const agree = (model) => agreed.add(model).add("");

/** A run has come to need files that the reader has not agreed to download. */
export class NeedsConsent extends Error {}

/** What a run on this model would have to download, and whether to ask first.
 * @param {string} model @param {string[]} names the model's files that it needs */
export async function cost(model, names = Object.keys(SITE.models[model]?.files ?? {})) {
  const kept = await keptFiles();
  const absent = (/** @type {Download[]} */ files) => files.filter(([file]) => !kept.includes(file));
  const runtime = absent(Object.values(SITE.runtime.files));
  const weights = absent(names.map((name) => SITE.models[model].files[name]));
  const bytes = [...runtime, ...weights].reduce((sum, [, size]) => sum + size, 0);
  const saving = /** @type {any} */ (navigator).connection?.saveData || isLight();
  const large = isLarge(model) && weights.length > 0;
  return {
    bytes,
    ask: CAN_RUN && !agreed.has(model) && (large || (saving && bytes > 1e6)),
    /** Whether what an earlier run left here, beyond a tokenizer, may be all that this one needs. */
    begun: large && !runtime.length && names.length - weights.length > 1,
  };
}

/** The small model's weights come in while Python starts. @param {Python} current @param {string} model */
function prepare(current, model) {
  if (model !== SITE.small) return;
  const supply = () => current.supply(model, Object.keys(SITE.models[model].files));
  current.downloaded.then(supply).catch(() => {}); // a run that needs the file will report it
}

/** How many figures are waiting for each model. @type {Map<string, number>} */
const waiting = new Map();

/** Wait for a model's files. A large model's download stops once nobody has wanted it for a moment.
 * @param {Python} current @param {string} model @param {string[]} files @param {AbortSignal} signal */
async function waitFor(current, model, files, signal) {
  const count = (/** @type {number} */ by) => waiting.set(model, (waiting.get(model) ?? 0) + by).get(model);
  const abandon = () =>
    setTimeout(() => {
      if (!count(-1) && model !== SITE.small)
        current.stopFetching(model, new Problem("The download was stopped.", true));
    }, GRACE);
  makeRoom(current, model);
  count(1);
  signal.addEventListener("abort", abandon);
  try {
    await current.supply(model, files);
  } finally {
    signal.removeEventListener("abort", abandon);
    if (!signal.aborted) count(-1);
  }
}

export const started = () => [...running.values()].some((each) => !each.closed);

export const stop = (confined = false) => running.get(confined)?.close(STOPPED);

/** Edited code may ask for anything, but the reader has agreed only to the model that the question names.
 * @param {Missing} answer @param {Question} question @param {string[]} given the files supplied so far */
function requireAllowed({ model, missing }, question, given) {
  const isNew = (/** @type {string} */ file) =>
    Object.hasOwn(SITE.models[model].files, file) && !given.includes(file);
  if (model !== question.settings.model || !missing.length || !missing.every(isNew))
    throw new Problem("The code asked for a file that is not part of this figure’s model.");
}

/** @param {Question} question @param {AbortSignal} signal @param {(progress: Progress) => void} report
 * @param {(text: string) => void} [onPrint] is given all that edited code has printed so far
 * @returns {Promise<Shown>} */
export async function ask(question, signal, report, onPrint) {
  const current = python(Boolean(question.edit));
  if (question.draw) prepare(current, question.settings.model);
  let progress = () => current.runtime.progress("Python");
  let [pass, below, unwantedSince, computing] = [0, Infinity, 0, false];
  /** @type {string[]} */
  const given = [];
  const ticker = setInterval(() => {
    if (!signal.aborted) report(progress());
    else if (current.confined && computing) losePatience(); // an endless loop reports no blocks
  }, 120);

  function losePatience() {
    unwantedSince ||= performance.now();
    if (performance.now() - unwantedSince > PATIENCE) current.close(RESTART);
  }

  /** @param {number} layer @param {number} layers */
  function onBlock(layer, layers) {
    if (layer <= below) pass += 1;
    below = layer;
    const words = `Computing block ${layer}${pass > 2 ? `, pass ${pass}` : ""}`;
    progress = () => ({ words, share: layer / layers });
    if (signal.aborted) losePatience();
  }

  try {
    await current.ready;
    for (;;) {
      progress = () => ({ words: "Computing…" });
      computing = true;
      const answer = /** @type {Answer} */ (
        await current.send({ kind: "ask", question }, [], { signal, onBlock, onPrint })
      );
      computing = false;
      if ("problem" in answer) throw new Problem(String(answer.problem).slice(0, 600));
      if (!("missing" in answer)) return answer;
      signal.throwIfAborted();
      if (current.confined) requireAllowed(answer, question, given);
      if (question.draw && (await cost(answer.model, answer.missing)).ask) throw new NeedsConsent();
      given.push(...answer.missing);
      progress = () => current.shipment(answer.model).progress(SITE.models[answer.model].title);
      await waitFor(current, answer.model, answer.missing, signal);
    }
  } catch (error) {
    if (error !== RESTART || signal.aborted) throw error;
  } finally {
    clearInterval(ticker);
  }
  return ask(question, signal, report, onPrint);
}
