// Makes a drawing answer to fingers, mice and keys. instruments/kit/actions.py writes the attributes.

import { fromQuery, hit, one } from "../lib/dom.js";
import { neighbour, onShow, placeTabStops } from "./focus.js";

/** @typedef {import("./figure.js").Figure} Figure */

const PARTS = "[data-set], [data-toggle], [data-select], [data-step], [data-play]";
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} members @param {string} member */
function toggled(members, member) {
  const chosen = new Set(members.split(/[\s,]+/).filter(Boolean));
  if (!chosen.delete(member)) chosen.add(member);
  return [...chosen].sort((a, b) => a.localeCompare(b, "en", { numeric: true })).join(",");
}

/** The parameters that a click on this part changes. @param {HTMLElement} part @param {Settings} state */
function changes({ dataset }, state) {
  const toggles = Object.entries(fromQuery(dataset.toggle)).map(([name, m]) => [
    name,
    toggled(state[name], m),
  ]);
  return { ...fromQuery(dataset.set), ...Object.fromEntries(toggles) };
}

/** @param {Figure} figure @param {HTMLElement} part */
function press(figure, part) {
  const { select, step, play } = part.dataset;
  if (play) return figure.views.play(play, Number(part.dataset.pace));
  figure.views.pause();
  for (const [name, index] of new URLSearchParams(select)) figure.views.select(name, Number(index));
  for (const [name, by] of new URLSearchParams(step)) figure.views.step(name, Number(by));
  if (select || step) return;
  const wanted = changes(part, figure.state);
  // A part such as "Roll once" or "Undo" carries on from its own drawing, so a second press waits for the next.
  const again = figure.element.ariaBusy === "true" && !part.ariaPressed && figure.says(wanted);
  if (again) figure.held.push(part.ariaLabel ?? "");
  else figure.change(wanted);
}

/** A drawing has arrived: give it the first press that was waiting for it. @param {Figure} figure */
export function pressHeld(figure) {
  const [label, ...later] = figure.held.splice(0);
  const part = label && onShow(figure.display.drawing, "[data-set]").find((part) => part.ariaLabel === label);
  if (!part) return;
  press(figure, part);
  figure.held = later;
}

/** Move a slider to the stop that `choose` picks, counting from its low end.
 * @param {Figure} figure @param {HTMLElement} slider @param {(now: number, stops: number) => number} choose */
function slide(figure, slider, choose) {
  const name = slider.dataset.drag ?? "";
  const [low, high, by] = ["aria-valuemin", "aria-valuemax", "data-by"].map((a) =>
    Number(slider.getAttribute(a)),
  );
  const stops = Math.round((high - low) / by) + 1;
  const stop = choose(Math.round((Number(figure.state[name]) - low) / by), stops);
  const value = String(Number((low + by * Math.max(0, Math.min(stops - 1, stop))).toFixed(6)));
  if (value !== figure.state[name]) figure.change({ [name]: value });
}

/** Where a finger came down, until it is plain that it is not scrolling. @type {PointerEvent | undefined} */
let landing;

/** @param {Figure} figure @param {PointerEvent} event */
function drag(figure, event) {
  const slider = hit(event, "[data-drag]");
  if (!slider) return;
  if (event.type === "pointerdown") {
    slider.setPointerCapture(event.pointerId);
    landing = event.pointerType === "touch" ? event : undefined;
  }
  if (!slider.hasPointerCapture(event.pointerId)) return;
  // A finger counts once it moves sideways or lifts. The browser takes it away if it scrolls.
  const sideways = landing && Math.abs(event.x - landing.x) > Math.max(4, Math.abs(event.y - landing.y));
  if (landing && !sideways && event.type !== "pointerup") return;
  landing = undefined;
  const box = slider.getBoundingClientRect();
  slide(figure, slider, (_, stops) => Math.floor(((event.clientX - box.x) / box.width) * stops));
}

/** @param {Figure} figure @param {KeyboardEvent} event */
function takeKey(figure, event) {
  const [part, arrow] = [hit(event, "svg [role]"), ARROWS[event.key]];
  const end = ["Home", "End"].includes(event.key);
  if (!part || event.altKey || event.metaKey || event.ctrlKey) return;
  if (arrow && part.dataset.drag) slide(figure, part, (now) => now + arrow[0] - arrow[1]);
  else if (arrow) neighbour(part, arrow)?.focus();
  else if (end && part.dataset.drag) slide(figure, part, (_, stops) => (event.key === "End" ? stops : 0));
  else if (end)
    onShow(part.closest("svg") ?? part, "[role=button]")
      .at(event.key === "End" ? -1 : 0)
      ?.focus();
  else if (["Enter", " "].includes(event.key) && part.matches(PARTS)) press(figure, part);
  else return;
  event.preventDefault();
  placeTabStops(figure.display.drawing);
}

/** The sentence sticks to the top of the window, where it could hide the keyboard's place.
 * @param {HTMLElement} verdict @param {HTMLElement} part */
function keepInSight(verdict, part) {
  const hidden = verdict.getBoundingClientRect().bottom + 8 - part.getBoundingClientRect().top;
  if (hidden > 8) scrollBy(0, -hidden);
}

/** @param {Figure} figure */
export function listenToDrawing(figure) {
  const { drawing } = figure.display;
  const stage = one(figure.element, ".stage");
  // The cover is about to go, so the keyboard's place moves to the sentence that it hid.
  stage.addEventListener("click", (event) => {
    if (!hit(event, ".cover")) return;
    figure.display.uncover();
    one(stage, ".readout").focus({ preventScroll: true });
  });
  drawing.addEventListener("focusin", (event) => {
    const part = hit(event, ":focus-visible");
    // The browser scrolls to the part only after this event.
    if (part) requestAnimationFrame(() => part.isConnected && keepInSight(one(stage, ".verdict"), part));
  });

  drawing.addEventListener("click", (event) => {
    const part = hit(event, PARTS);
    if (part) press(figure, part);
  });

  // The recording is on its way before the click lands.
  drawing.addEventListener("pointerover", (event) => {
    const part = hit(event, "[data-set], [data-toggle]");
    if (part) figure.expect({ ...figure.state, ...changes(part, figure.state) });
  });

  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"]))
    drawing.addEventListener(type, (event) => drag(figure, event));

  drawing.addEventListener("keydown", (event) => takeKey(figure, event));
  placeTabStops(drawing);
}
