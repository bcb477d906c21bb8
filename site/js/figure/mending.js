// Puts a link's bad values right without Python, for a reader who has not agreed to download it.
// It knows only what the controls and the recordings know. Python checks the rest before any run.

/** @typedef {import("./figure.js").Figure} Figure */

/** @param {string} text */
const quoted = (text) => `“${text.slice(0, 40)}${text.length > 40 ? "…" : ""}”`;

/** The good value that is nearest to a text, if there is one.
 * @param {HTMLInputElement} input @param {string} text @param {number[]} limits of a whole number */
function nearest(input, text, [low = -Infinity, high = Infinity] = []) {
  if (input.type === "number") {
    return /^[-+]?\d{1,15}$/.test(text) ? String(Math.max(low, Math.min(high, Number(text)))) : undefined;
  }
  if (input.matches("[type=checkbox], [data-on-request]")) return text.match(/^(true|false)$/)?.[0];
  if (input.type === "hidden" || (input.type === "range" && !/^[-+]?\d*\.?\d+$/.test(text))) return undefined;
  // A slider moves a value to its nearest stop, and a list drops one that it lacks.
  const trial = /** @type {HTMLInputElement} */ (input.cloneNode(true));
  trial.value = input.type === "range" ? String(Number(text)) : text;
  return trial.value || undefined;
}

/** @param {Figure} figure @param {Settings} state @param {Shown["limits"]} limits @returns {Settings} */
function fitted({ controls, spec }, state, limits) {
  const pairs = Object.entries(state).map(([name, value]) => {
    const input = /** @type {HTMLInputElement} */ (controls.inputs.get(name));
    const free = input.matches("textarea, [type=text], [type=hidden]:not([name=model], [data-on-request])");
    if (free || controls.isFile(state, name)) return [name, value];
    const fit = (/** @type {string} */ text) => nearest(input, text.trim().toLowerCase(), limits[name]);
    return [name, fit(value) ?? fit(spec.defaults[name]) ?? spec.defaults[name]];
  });
  return Object.fromEntries(pairs);
}

/** @param {Figure} figure @param {{state: Settings, notes: string[]}} sofar
 * @param {Settings} link the settings that the link names */
export async function mended(figure, { state: wanted, notes: earlier }, link) {
  // A number's limits depend on the model and the text, so any recording of those has them.
  const akin = await figure.recording(fitted(figure, wanted, {}), figure.controls.subject);
  const state = fitted(figure, wanted, akin?.limits ?? {});
  const views = (await figure.nearestRecording(state, true))?.views;
  const notes = Object.keys(link).flatMap((name) => {
    if (!Object.hasOwn(state, name))
      return views && !Object.hasOwn(views, name) ? `This figure has no ${quoted(name)} to set.` : [];
    const [was, now] = [wanted[name], state[name]];
    const same = was === now || was.trim().toLowerCase() === now || Number(was || NaN) === Number(now);
    return same ? [] : `The link’s ${name} cannot be ${quoted(was)}. It is now ${now}.`;
  });
  return { state, notes: [...earlier, ...notes] };
}
