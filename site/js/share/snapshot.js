// A figure as it is drawn at one moment. Links, pictures and tables are all made from this, so they agree.

import { make, one } from "../lib/dom.js";

/** @typedef {ReturnType<typeof snapshot>} Snapshot */

/** @param {HTMLInputElement} input */
function labelOf(input) {
  const words = [...(input.labels?.[0]?.childNodes ?? [])].filter((node) => node instanceof Text);
  const label = input.ariaLabel ?? words.map((node) => node.data).join("");
  return (
    label.trim().replace(/^Your text$/, "Text") || input.name.replace(/^./, (first) => first.toUpperCase())
  );
}

/** @param {HTMLInputElement} input @param {string} value */
function inWords(input, value) {
  if (input.type === "checkbox" || "onRequest" in input.dataset) return value === "true" ? "on" : "off";
  return value || "none";
}

/** The text, model and settings, each with its label.
 * @param {import("../figure/figure.js").Figure} figure @returns {[label: string, value: string][]} */
function factsOf({ element, controls, drawn, views }) {
  const idle = controls.idle(drawn);
  const used = [...controls.inputs.values()].filter(({ name }) => name !== "model" && !idle.includes(name));
  const texts = used.filter(({ name }) => controls.texts.includes(name));
  const settings = used
    .filter((input) => !texts.includes(input))
    .map((input) => `${labelOf(input)}: ${inWords(input, drawn[input.name])}`);
  const chosen = Object.entries(views.chosen).map((view) => view.join(" "));
  const facts = [
    ...texts.map((input) => [
      labelOf(input),
      controls.isFile(drawn, input.name) ? "the reader’s own" : drawn[input.name],
    ]),
    ["Model", SITE.models[drawn.model]?.title],
    ["Settings", settings.join(" · ")],
    ["View", chosen.length && `${chosen.join(", ")} (counting from 0)`],
    ["Code", element.hasAttribute("data-edited") && "edited by the reader. Links open the original."],
  ].filter(([, value]) => value);
  return /** @type {[string, string][]} */ (facts);
}

/** The button that would show an outcome which is hidden, on a slide or in the page.
 * @param {import("../figure/figure.js").Figure} figure @returns {HTMLElement | null} */
export const coverOf = ({ element }) =>
  element.querySelector(element.closest(".covered") ? ".curtain button" : ".cover");

/** @param {import("../figure/figure.js").Figure} figure */
export function snapshot(figure) {
  const { element, controls, drawn } = figure;
  figure.views.pause();
  const copy = /** @type {HTMLElement} */ (element.cloneNode(true));
  const tables = figure.tables();
  tables.catch(() => {}); // reported by whoever needs them
  return {
    id: figure.id,
    instrument: figure.instrument,
    title: one(element, ".heading strong").textContent ?? "",
    sentence: one(element, ".readout").textContent ?? "",
    facts: factsOf(figure),
    fragment: figure.fragmentOf({ ...drawn, ...figure.views.chosen }),
    address: element.dataset.address,
    /** "picture" or "sound", for each of the reader's own files in use. */
    files: controls.media
      .filter((name) => controls.isFile(drawn, name) && !controls.idle(drawn).includes(name))
      .map((name) => one(element, `[name="${name}"]`).closest(".media")?.getAttribute("data-media")),
    /** Whether the controls say something that has not been drawn. */
    behind: !figure.says(drawn) || element.hasAttribute("data-composing"),
    /** Whether the outcome is hidden here, and whether a link can keep it so. */
    hidden: Boolean(coverOf(figure)),
    covered: figure.covered,
    edited: element.hasAttribute("data-edited"),
    copy,
    tables,
  };
}

/** @param {Snapshot} shot */
export function factList({ facts }) {
  const pairs = facts.flatMap(([label, value]) => [make("dt", {}, label), make("dd", {}, value)]);
  return make("dl", { className: "facts" }, ...pairs);
}
