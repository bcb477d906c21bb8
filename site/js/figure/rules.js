// Applies the rules that instruments/kit/rules.py declares, so that a mistake costs no download.
// It holds no limit and no message of its own. What it cannot decide, it leaves to Python.

/** Each of these makes at least one token, whatever the tokenizer. */
const WORD = /[\p{L}\p{N}\p{P}][^ \t\n\r]*/gu;

/** @typedef {{value?: string, complaint?: string}} Verdict with a complaint, the value is the nearest good one */

/** @param {string} message @param {string} text */
function quoting(message, text) {
  const letters = [...text.slice(0, 82)];
  return message.replace("{text}", () => `“${letters.slice(0, 40).join("")}${letters[40] ? "…" : ""}”`);
}

/** @param {Rule & {is: "OneOf"}} rule @param {string} text @returns {Verdict} */
function oneOf({ options, special, message }, text) {
  const value = text.trim().toLowerCase();
  if (options.includes(value)) return { value };
  return { complaint: quoting(Object.hasOwn(special, value) ? special[value] : message, text) };
}

/** @param {Rule & {is: "Steps"}} rule @param {string} text @param {number} high @returns {Verdict} */
function steps({ pattern, low, step, message }, text, high) {
  const complaint = message.replace("{high}", String(high));
  if (!new RegExp(`^${pattern}$`).test(text.trim())) return { complaint };
  const count = (Math.max(low, Math.min(Number(text), high)) - low) / step;
  const nearest = Number((low + Math.ceil(count - 0.5) * step).toFixed(6));
  return { value: String(nearest), complaint: nearest === Number(text) ? undefined : complaint };
}

/** Without a tokenizer, only the least number of tokens is known: a start token, and one for each word.
 * @param {Rule & {is: "Length"}} rule @param {string} text @returns {Verdict} */
function length({ unit, low, high, message }, text) {
  // Python counts a character outside the basic plane once, where JavaScript counts it twice.
  const [count, about] =
    unit === "characters"
      ? [text.replace(/[\ud800-\udbff](?=[\udc00-\udfff])/g, "").length, ""]
      : [1 + (text.match(WORD)?.length ?? 0), "at least "];
  const fits = count >= low && count <= (high ?? count);
  return fits ? { value: text } : { complaint: message.replace("{}", about + count.toLocaleString("en")) };
}

/** @param {Rule} rule @param {string} text @param {number} [limit] where it depends on other settings
 * @returns {Verdict} */
function judge(rule, text, limit) {
  if (rule.is === "OneOf") return oneOf(rule, text);
  if (rule.is === "Length") return length(rule, text);
  const high = rule.high ?? limit;
  return high === undefined ? { value: text } : steps(rule, text, high);
}

export class Checker {
  /** @param {Spec} spec @param {import("./controls.js").Controls} controls */
  constructor(spec, controls) {
    this.rules = spec.rules;
    this.defaults = spec.defaults;
    this.controls = controls;
  }

  /** The settings of a link that the figure has, and a note on each of the others. @param {Settings} link */
  known(link) {
    const { parameters, views, unknown } = this.rules;
    /** @type {Settings} */
    const settings = {};
    const notes = [];
    for (const [name, value] of Object.entries(link)) {
      const isView = Object.hasOwn(views, name);
      const other = Object.hasOwn(parameters, name) ? undefined : quoting(unknown, name);
      const note = isView ? judge(views[name], value).complaint : other;
      if (note) notes.push(note);
      else settings[name] = value;
    }
    return { settings, notes };
  }

  /** Put the nearest good value in place of each bad one, as `Instrument.read` does.
   * @param {Settings} asked @param {Limits} limits those that are known */
  fit(asked, limits = {}) {
    const state = { ...asked };
    /** @type {Shown["fitted"]} */
    const fitted = {};
    for (const [name, [rule]] of Object.entries(this.rules.parameters)) {
      if (!rule || rule.is === "Length" || this.controls.isFile(asked, name)) continue;
      const { value, complaint } = judge(rule, asked[name], limits[name]?.[1]);
      state[name] = value ?? judge(rule, this.defaults[name], limits[name]?.[1]).value ?? "";
      if (complaint) fitted[name] = `${complaint} ${this.rules.replaced.replace("{value}", state[name])}`;
    }
    return { state, fitted };
  }

  /** Why a text or a typed number cannot be run, if that is plain already.
   * @param {Settings} state @param {Limits} limits those that are known @param {string} [typed] */
  refusal(state, limits, typed) {
    const idle = this.controls.idle(state);
    for (const [name, rules] of Object.entries(this.rules.parameters)) {
      for (const rule of idle.includes(name) ? [] : rules) {
        const applies = rule.is === "Length" ? rule.unit === "characters" || state.model : name === typed;
        const complaint = applies && judge(rule, state[name], limits[name]?.[1]).complaint;
        if (complaint) return complaint;
      }
    }
  }

  /** Whether a state could be wrong in a way that only Python can tell.
   * @param {Settings} state @param {Limits} limits the last that were known @param {Cause} cause
   * @param {Settings} fitted what the controls say */
  isDoubtful(state, limits, { typed, told = [] }, fitted) {
    return Object.entries(this.rules.parameters).some(([name, rules]) => {
      const [rule, value] = [rules.at(-1), state[name]];
      // A byte may make a token, and a model may add one at each end.
      if (rule?.is === "Length") return new Blob([value]).size + 2 > (rule.high ?? 0);
      if (rule) return name === typed && judge(rule, value, limits[name]?.[1]).complaint;
      return value && (name === typed || told.includes(name) || value !== fitted[name]);
    });
  }
}
