// A figure's inputs, which templates/controls.html wrote from the core's parameters.

import { all, one } from "../lib/dom.js";

export class Controls {
  /** The input that holds half-composed text, which must not be written over. @type {EventTarget | null} */
  composing = null;

  /** @param {HTMLElement} figure */
  constructor(figure) {
    const inputs = /** @type {HTMLInputElement[]} */ (all(figure, "[name]"));
    figure.addEventListener("compositionstart", (event) => (this.composing = event.target));
    figure.addEventListener("compositionend", () => (this.composing = null));
    this.inputs = new Map(inputs.map((input) => [input.name, input]));
    this.onRequest = inputs.filter((input) => "onRequest" in input.dataset).map((input) => input.name);
    this.media = inputs.filter((input) => input.matches(".media select")).map((input) => input.name);
    this.optional = all(figure, "[data-only-with]");
    this.texts = inputs
      .filter((input) => input.matches("textarea, .media select"))
      .map((input) => input.name);
    /** The inputs that say what a drawing is about. */
    this.subject = [...this.texts, "model"];
  }

  /** @param {HTMLInputElement} input */
  static read = (input) => (input.type === "checkbox" ? String(input.checked) : input.value);

  /** Whether a setting is the reader's own picture or sound. @param {Settings} state @param {string} name */
  isFile(state, name) {
    return this.media.includes(name) && state[name].startsWith("own:");
  }

  /** @param {Settings} state @param {string} [typed] the input that the reader is typing in */
  write(state, typed) {
    for (const part of this.optional) part.hidden = part.dataset.onlyWith !== state.model;
    for (const [name, input] of this.inputs) {
      if (this.isFile(state, name)) {
        Object.assign(input.lastElementChild ?? {}, { value: state[name], hidden: false });
      }
      if (input.type === "range") input.nextElementSibling?.replaceChildren(state[name]);
      if (name === typed || input === this.composing || Controls.read(input) === state[name]) continue;
      if (input.type === "checkbox") input.checked = state[name] === "true";
      else input.value = state[name];
      input.style.removeProperty("--held"); // see form.js
    }
  }

  /** What the inputs hold, where that is not the state. @param {Settings} state @returns {Settings} */
  differences(state) {
    const held = [...this.inputs].map(([name, input]) => [name, Controls.read(input)]);
    return Object.fromEntries(held.filter(([name, value]) => name in state && value !== state[name]));
  }

  /** The inputs that belong to another model than the state's. @param {Settings} state */
  idle(state) {
    const parts = this.optional.filter((part) => part.dataset.onlyWith !== state.model);
    return parts.map((part) => one(part, "[name]").getAttribute("name") ?? "");
  }

  /** @param {Limits} limits */
  limit(limits) {
    for (const [name, [min, max]] of Object.entries(limits))
      Object.assign(this.inputs.get(name) ?? {}, { min, max });
  }
}
