// Makes a figure's inputs and buttons work. templates/figure.html writes them.

import { all, hit, one } from "../lib/dom.js";
import { pick } from "../lib/objects.js";
import { tabThrough } from "../lib/tab-order.js";
import { agree } from "../python/engine.js";
import { Controls } from "./controls.js";
import { recordSound, takeFile } from "./media.js";
import { playSound } from "./speaker.js";

/** @typedef {import("./figure.js").Figure} Figure */

/** How soon after a key or a click, in milliseconds, a change of text is taken to be its doing. */
const JUST_NOW = 250;

/** @param {Figure} figure */
const focusStage = ({ element }) => one(element, ".stage").focus({ preventScroll: true });

/** What each `data-do` button does. @type {Record<string, (figure: Figure) => unknown>} */
const ACTIONS = {
  retry: (figure) => figure.run(),
  stop: (figure) => figure.stop(),
  close: (figure) => figure.dismiss(),
  reset: (figure) => figure.covered || figure.open(figure.spec.start),
  return(figure) {
    figure.record.bringBack();
    figure.run({});
  },
  accept(figure) {
    agree(figure.model);
    figure.run();
  },
  back(figure) {
    const { record, state, drawn } = figure;
    const ahead = figure.names.filter((name) => state[name] !== drawn[name]);
    if (record.own.some((name) => ahead.includes(name))) figure.dismiss();
    else figure.change(pick(drawn, ahead));
  },
  small(figure) {
    agree(SITE.small);
    figure.change(figure.record.onSmallModel);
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
  if (preset) {
    figure.record.choose(Number(preset));
    figure.run({});
  }
  // The button is about to go, and would take the keyboard's place in the page with it.
  if (action && action !== "reset") focusStage(figure);
  if (action) ACTIONS[action](figure);
  if (button.matches("[data-listen]")) playSound(figure, button).catch((error) => figure.fail(error));
  if (button.matches("[data-record]")) recordSound(figure, button).catch((error) => figure.fail(error));
  if (button.dataset.nudge) nudge(figure, button);
}

/** @param {Figure} figure @param {Event} event */
function edit(figure, event) {
  const input = /** @type {HTMLInputElement} */ (event.target);
  if (input.type === "file") return takeFile(figure, input);
  const { isComposing } = /** @type {InputEvent} */ (event);
  // Half-composed text is not run, so the drawing is marked as behind it.
  figure.element.toggleAttribute("data-composing", Boolean(isComposing));
  if (isComposing) return;
  const typed = input.matches("select, [type=checkbox], [type=range]") ? undefined : input.name;
  figure.change({ [input.name]: Controls.read(input) }, typed);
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
  const { element, record, controls, display } = figure;
  for (const type of ["input", "compositionend"])
    element.addEventListener(type, (event) => edit(figure, event));
  element.addEventListener("submit", (event) => event.preventDefault());
  element.addEventListener("click", (event) => {
    const button = hit(event, "button");
    if (button) press(figure, button);
  });
  // A message hangs from the sentence, but it answers whatever was typed.
  element.addEventListener("keydown", (event) => {
    const box = controls.inputs.get(figure.cause.typed ?? "");
    if (box && display.message) tabThrough(event, box, display.message);
  });
  for (const box of all(element, "textarea")) {
    if (box.enterKeyHint === "go") takeEnter(figure, box);
    holdHeight(figure, box);
  }
  for (const button of all(element, "[data-preset]")) {
    button.addEventListener("pointerenter", () =>
      figure.expect(record.preset(Number(button.dataset.preset))),
    );
  }
}
