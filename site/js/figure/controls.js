// A figure's inputs, which templates/controls.html wrote from the core's parameters.

import { all, one } from "../lib/dom.js";

/** Each of these makes at least one token, whatever the tokenizer. */
const WORD = /[\p{L}\p{N}\p{P}][^ \t\n\r]*/gu;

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

  /** @param {Settings} state @param {string[]} except inputs that the reader is typing in */
  write(state, except) {
    for (const part of this.optional) part.hidden = part.dataset.onlyWith !== state.model;
    for (const [name, input] of this.inputs) {
      if (this.isFile(state, name)) {
        Object.assign(input.lastElementChild ?? {}, { value: state[name], hidden: false });
      }
      if (input.type === "range") input.nextElementSibling?.replaceChildren(state[name]);
      if (except.includes(name) || input === this.composing || Controls.read(input) === state[name]) continue;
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

  /** @param {Shown["limits"]} limits */
  limit(limits) {
    for (const [name, [min, max]] of Object.entries(limits))
      Object.assign(this.inputs.get(name) ?? {}, { min, max });
  }

  /** Whether a note gives the rule of one of these numbers. @param {string} note @param {string[]} names */
  isRule(note, names) {
    const openings = names.map((name) => this.inputs.get(name)?.dataset.rule?.split("{")[0]);
    return openings.some((opening) => opening && note.startsWith(opening));
  }

  /** Whether one of these inputs could be wrong in a way that only Python can tell.
   * @param {Settings} state @param {string[]} names */
  needPython(state, names) {
    return names.some((name) => {
      const { type, validity } = this.inputs.get(name) ?? {};
      if (type === "number") return !validity?.valid; // by the last drawing's limits, which may have changed
      // A byte may make a token, and a model may add one at each end.
      return type === "text" || (type === "textarea" && new Blob([state[name]]).size + 2 > SITE.mostTokens);
    });
  }

  /** What can be refused without starting Python.
   * @param {Settings} state @param {string[]} typed inputs whose limits are known to hold */
  problem(state, typed) {
    for (const [name, { dataset, validity, min, max }] of this.inputs) {
      if (dataset.most && !this.idle(state).includes(name)) {
        // Python counts a character outside the basic plane once, where JavaScript counts it twice.
        const length = state[name].replace(/[\ud800-\udbff](?=[\udc00-\udfff])/g, "").length;
        if (!length) return dataset.empty;
        if (length > Number(dataset.most)) return dataset.tooLong?.replace("{}", length.toLocaleString("en"));
        const fewest = 1 + (state[name].match(WORD)?.length ?? 0); // tokens, with the start token
        if (fewest > Number(dataset.mostTokens))
          return dataset.tooMany?.replace("{}", `at least ${fewest.toLocaleString("en")}`);
      }
      if (dataset.rule && typed.includes(name) && !validity.valid) {
        return dataset.rule.replace("{low}", min).replace("{high}", max);
      }
    }
  }
}
