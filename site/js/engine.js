// Answers the questions that recordings cannot. One Python serves the tab, across chapters.

import { keptFiles } from "./downloads.js";
import { isLight } from "./light.js";
import { Problem } from "./problem.js";
import { Python } from "./python.js";

/** How long a run that nobody wants any more may hold up the next. A restart costs about as much. */
const PATIENCE = 4000;
/** How long a download goes on with nobody waiting. The next keystroke will want it again. */
const GRACE = 2000;
const RESTART = new Problem("Python was restarted.", true);

/** @type {Python | undefined} */
let running;
/** Models that the reader has agreed to download. The empty name is Python alone. @type {Set<string>} */
const agreed = new Set();

function python() {
  if (typeof WebAssembly !== "object") {
    throw new Problem(
      "This browser has WebAssembly turned off, and the model needs it. The presets still work.",
    );
  }
  if (!running || running.closed) running = new Python();
  return running;
}

/** @param {string} model */
export const agree = (model) => agreed.add(model).add("");

/** What a run on this model would have to download, and whether to ask first. @param {string} model */
export async function cost(model) {
  const kept = await keptFiles();
  /** @param {Record<string, Download>} files */
  const absent = (files) => Object.values(files).filter(([file]) => !kept.includes(file));
  const weights = absent(SITE.models[model]?.files ?? {});
  const bytes = [...absent(SITE.runtime.files), ...weights].reduce((sum, [, size]) => sum + size, 0);
  const saving = /** @type {any} */ (navigator).connection?.saveData || (await isLight());
  const large = Object.hasOwn(SITE.models, model) && model !== SITE.small && weights.length > 0;
  return { bytes, ask: !agreed.has(model) && (large || (saving && bytes > 1e6)) };
}

/** Start Python. The small model's weights come in while it starts. @param {string} model */
function prepare(model) {
  const current = python();
  if (model === SITE.small) {
    const supply = () =>
      Promise.all(Object.keys(SITE.models[model].files).map((f) => current.supply(model, f)));
    current.downloaded.then(supply).catch(() => {}); // a run that needs the file will report it
  }
  return current;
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
  count(1);
  signal.addEventListener("abort", abandon);
  try {
    await Promise.all(files.map((file) => current.supply(model, file)));
  } finally {
    signal.removeEventListener("abort", abandon);
    if (!signal.aborted) count(-1);
  }
}

export const started = () => running?.closed === false;

export const stop = () => running?.close(new Problem("Stopped.", true));

/** @param {Question} question @param {AbortSignal} signal @param {(progress: Progress) => void} report
 * @returns {Promise<Shown>} */
export async function ask(question, signal, report) {
  const current = question.draw ? prepare(question.settings.model) : python();
  let progress = () => current.runtime.progress("Python");
  const ticker = setInterval(() => signal.aborted || report(progress()), 120);
  let [pass, below, unwantedSince] = [0, Infinity, 0];

  /** @param {number} layer @param {number} layers */
  function onBlock(layer, layers) {
    if (layer <= below) pass += 1;
    below = layer;
    const words = `Computing block ${layer}${pass > 2 ? `, pass ${pass}` : ""}`;
    progress = () => ({ words, share: layer / layers });
    if (!signal.aborted) return;
    unwantedSince ||= performance.now();
    if (performance.now() - unwantedSince > PATIENCE) current.close(RESTART);
  }

  try {
    await current.ready;
    for (;;) {
      progress = () => ({ words: "Computing…" });
      const answer = /** @type {Answer} */ (
        await current.send({ kind: "ask", question }, [], { signal, onBlock })
      );
      if ("problem" in answer) throw new Problem(answer.problem);
      if (!("missing" in answer)) return answer;
      signal.throwIfAborted();
      progress = () => current.shipment(answer.model).progress(SITE.models[answer.model].title);
      await waitFor(current, answer.model, answer.missing, signal);
    }
  } catch (error) {
    if (error !== RESTART || signal.aborted) throw error;
  } finally {
    clearInterval(ticker);
  }
  return ask(question, signal, report);
}
