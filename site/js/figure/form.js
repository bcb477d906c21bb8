// Makes a figure's inputs and buttons work. templates/figure.html writes them.

import { all, hit, one } from "../lib/dom.js";
import { agree } from "../python/engine.js";
import { Controls } from "./controls.js";
import { playSound } from "./speaker.js";

/** @typedef {import("./figure.js").Figure} Figure */

/** How soon after a key or a click, in milliseconds, a change of text is taken to be its doing. */
const JUST_NOW = 250;

/** @param {Figure} figure */
const focusStage = ({ element }) => one(element, ".stage").focus({ preventScroll: true });

/** The inputs that hold the reader's own words or files, which survive a change of model or of mind.
 * @param {Figure} figure */
const ownTexts = ({ controls, spec, state }) =>
  controls.texts.filter(
    (name) => ![spec.start, ...spec.presets].some((given) => given[name] === state[name]),
  );

/** The switches that are not as the figure began. @param {Figure} figure */
const flipped = ({ controls, names, spec, state }) =>
  names.filter((name) => controls.inputs.get(name)?.type === "checkbox" && state[name] !== spec.start[name]);

/** What each `data-do` button does. @type {Record<string, (figure: Figure) => unknown>} */
const ACTIONS = {
  retry: (figure) => figure.go(figure.state, figure.origin),
  stop: (figure) => figure.stop(),
  reset: (figure) => figure.covered || figure.open(figure.spec.start),
  accept(figure) {
    agree(figure.state.model ?? "");
    ACTIONS.retry(figure);
  },
  back(figure) {
    const undrawn = ownTexts(figure).some((name) => figure.state[name] !== figure.drawn[name]);
    if (undrawn) one(figure.element, ".offer").hidden = true;
    else figure.go(figure.drawn);
  },
  small(figure) {
    const own = ownTexts(figure);
    const kept = [...own, ...flipped(figure)].map((name) => [name, figure.state[name]]);
    const { small } = figure.spec;
    agree(SITE.small);
    figure.open({ ...(own.length ? figure.parameters(small ?? {}) : small), ...Object.fromEntries(kept) });
  },
};

/** @param {Figure} figure @param {HTMLElement} button beside a number */
function nudge(figure, button) {
  const input = /** @type {HTMLInputElement} */ (button.parentElement?.querySelector("input"));
  const value = Math.round(Number(input.value)) + Number(button.dataset.nudge);
  figure.change({ [input.name]: String(Math.max(Number(input.min), Math.min(Number(input.max), value))) });
}

/** @param {Figure} figure @param {HTMLElement} button */
function press(figure, button) {
  const { preset, do: action } = button.dataset;
  if (preset) figure.open(figure.spec.presets[Number(preset)]);
  // The button is about to go, and would take the keyboard's place in the page with it.
  if (action && action !== "reset") focusStage(figure);
  if (action) ACTIONS[action](figure);
  if (button.matches("[data-listen]")) playSound(button).catch((error) => figure.fail(error));
  if (button.dataset.nudge) nudge(figure, button);
}

/** @param {Figure} figure @param {Event} event */
function edit(figure, event) {
  const input = /** @type {HTMLInputElement} */ (event.target);
  if (input.type === "file") return void figure.bring(input);
  const { isComposing } = /** @type {InputEvent} */ (event);
  // Half-composed text is not run, so the drawing is marked as behind it.
  figure.element.toggleAttribute("data-composing", Boolean(isComposing));
  if (isComposing) return;
  const typed = input.matches("select, [type=checkbox], [type=range]") ? [] : [input.name];
  figure.change({ [input.name]: Controls.read(input) }, { typed });
}

/** Enter means "go", and the text has run already. A line break would be a token that nobody sees.
 * The break is refused rather than the key, which an IME needs and a phone's keyboard may not name.
 * @param {Figure} figure @param {HTMLElement} box */
function takeEnter(figure, box) {
  let shifted = false;
  box.addEventListener("keydown", (event) => (shifted = event.shiftKey));
  box.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak" || shifted || event.isComposing) return;
    event.preventDefault();
    if (matchMedia("(pointer: coarse)").matches) focusStage(figure); // which puts the keyboard away
  });
}

/** A box grows with its text, and pushes the buttons under it, only straight after a key or a click. Text can
 * also come by dictation or from the browser's own menu, and the page must not move by itself.
 * @param {Figure} figure @param {HTMLElement} box */
function holdHeight({ element }, box) {
  let pressed = -Infinity;
  for (const type of ["keydown", "click"]) {
    element.addEventListener(type, ({ timeStamp }) => {
      pressed = timeStamp;
      box.style.removeProperty("--held");
    });
  }
  box.addEventListener("beforeinput", ({ timeStamp }) => {
    if (timeStamp - pressed > JUST_NOW) box.style.setProperty("--held", getComputedStyle(box).height);
  });
}

/** @param {Figure} figure */
export function listenToForm(figure) {
  const { element, spec } = figure;
  for (const type of ["input", "compositionend"])
    element.addEventListener(type, (event) => edit(figure, event));
  element.addEventListener("submit", (event) => event.preventDefault());
  element.addEventListener("click", (event) => {
    const button = hit(event, "button");
    if (button) press(figure, button);
  });
  for (const box of all(element, "textarea")) {
    takeEnter(figure, box);
    holdHeight(figure, box);
  }
  for (const button of all(element, "[data-preset]")) {
    button.addEventListener("pointerenter", () => figure.expect(spec.presets[Number(button.dataset.preset)]));
  }
}
