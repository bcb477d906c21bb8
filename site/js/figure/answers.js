// Finds the drawing for what a figure has been asked: in its recordings, or else from Python.

import { requireServer } from "../downloads/downloads.js";
import { agreeOn, each, pick } from "../lib/objects.js";
import * as engine from "../python/engine.js";
import { recorded } from "./recordings.js";

/** @typedef {import("./figure.js").Figure} Figure */
/** Without a drawing, a download must be offered first.
 * @typedef {Pick<Shown, "state" | "notes" | "fitted"> & {shown?: Shown, source?: "recorded" | "live"}} Outcome */

/** @param {Figure} figure @param {Settings} state @param {string[]} matched the settings that must match */
export function recording({ controls, names, spec }, state, matched = names) {
  // An input that the chosen model does not use has no say in which drawing is right.
  const idle = controls.idle(state);
  const values = names.map((name) => (matched.includes(name) && !idle.includes(name) ? state[name] : null));
  return recorded(spec.index, values);
}

/** A state with only the slow extras that are worth computing. @param {Figure} figure @param {Settings} state */
const leanest = ({ controls, record }, state) => ({
  ...state,
  ...each(controls.onRequest, (name) => String(state[name] === "true" && record.requested.includes(name))),
});

/** A recording costs no more with its slow extras than without. @param {Figure} figure @param {Settings} state */
async function withAnyExtras(figure, state) {
  const fullest = { ...state, ...each(figure.controls.onRequest, () => "true") };
  for (const variant of [state, fullest, leanest(figure, state)]) {
    const shown = await recording(figure, variant);
    if (shown) return shown;
  }
}

/** @param {Figure} figure @param {Settings} state @returns {Promise<Outcome | undefined>} */
async function fromRecordings(figure, state) {
  const { checker, controls, names } = figure;
  const exact = await withAnyExtras(figure, state);
  if (exact) return { ...exact, shown: exact, source: "recorded" };
  // A number's limits come from the model and the text, so any recording of those has them.
  const akin = await recording(figure, state, controls.subject);
  const nearest = checker.fit(state, akin?.limits);
  const shown = akin && (await withAnyExtras(figure, nearest.state));
  if (!shown || !agreeOn(nearest.state, checker.fit(state, shown.limits).state, names)) return undefined;
  const [fitted, notes] = [{ ...shown.fitted, ...nearest.fitted }, Object.values(nearest.fitted)];
  return { state: shown.state, fitted, notes: [...notes, ...shown.notes], shown, source: "recorded" };
}

/** @param {Figure} figure @param {Settings} state */
async function unlessLive(figure, state) {
  if (figure.edit) return undefined;
  return fromRecordings(figure, state).catch((error) => {
    // With no network the recordings may be out of reach, while Python and the weights are here.
    if (!engine.started()) throw error;
  });
}

/** @param {Figure} figure @param {Settings} wanted @param {Cause} cause @param {AbortSignal} signal
 * @returns {Promise<Outcome>} */
export async function answer(figure, wanted, cause, signal) {
  const found = await unlessLive(figure, wanted);
  if (found && !(cause.typed && cause.typed in found.fitted)) return found;

  const settings = leanest(figure, wanted);
  const model = settings.model ?? "";
  /** @param {boolean} draw */
  const ask = (draw) =>
    (figure.edit ?? engine).ask(
      { instrument: figure.instrument, settings, firm: cause.typed ? [cause.typed] : [], draw },
      signal,
      (progress) => figure.display.progress(progress),
    );
  const [cost, python] = await Promise.all([engine.cost(model), engine.cost("")]);
  signal.throwIfAborted();
  /** @type {Outcome} */
  let offer = { state: settings, notes: [], fitted: {} };
  // Python checks doubtful settings first, so that no weights are fetched or offered for a mistake.
  if (!python.ask && figure.checker.isDoubtful(settings, figure.limits, cause, figure.state)) {
    offer = await ask(false);
    const tidied = await unlessLive(figure, { ...offer.state, ...pick(wanted, figure.controls.onRequest) });
    if (tidied) return { ...tidied, notes: offer.notes, fitted: offer.fitted };
  }
  if (!cost.ask || cost.begun) {
    const shown = await ask(true).catch((error) => {
      if (!(error instanceof engine.NeedsConsent)) throw error;
    });
    if (shown) return { ...shown, shown, source: "live" };
  }
  await requireServer(SITE.models[model]?.title ?? "Python");
  return offer;
}
