// Whatever edited code sends back is untrusted. This makes from it something that is safe to show.

import DOMPurify from "dompurify";
import { Problem } from "../lib/problem.js";

const MOST_MARKUP = 8_000_000;

/** @param {string} names */
const words = (names) => names.split(/\s+/);

// No script, style sheet, form, frame, animation or address, and no id or name to mistake for the page's own.
const ALLOWED = {
  ALLOWED_TAGS: words(`a b bdi br button code div em i li ol p small span strong sub sup template ul
    table tbody td th thead tr svg circle ellipse g image line path polygon polyline rect text tspan`),
  ALLOWED_ATTR: words(`class dir hidden href role style type cx cy d dx dy fill fill-opacity font-size
    font-weight height lengthAdjust opacity pathLength points preserveAspectRatio r rx ry stroke stroke-dasharray
    stroke-opacity stroke-width text-anchor textLength transform viewBox width x x1 x2 y y1 y2
    data-by data-drag data-follow data-pace data-play data-says data-select data-set data-shades data-step
    data-toggle data-when`),
  ALLOW_DATA_ATTR: false,
};
/** The page finds its own parts by these. */
const RESERVED = words("back cover drawing messages notes offer problem progress readout stage code-panel");

const purifier = DOMPurify();
purifier.addHook("uponSanitizeAttribute", (element, attribute) => {
  const { attrName: name, attrValue: value } = attribute;
  if (name === "class") {
    attribute.attrValue = words(value)
      .filter((each) => !RESERVED.includes(each))
      .join(" ");
  } else if (name === "href") {
    attribute.keepAttr = element.localName === "image" && value.startsWith("data:image/png;base64,");
  } else if (name === "role") {
    attribute.keepAttr = ["button", "group", "img", "slider"].includes(value);
  } else if (["style", "fill", "stroke"].includes(name)) {
    attribute.keepAttr = !/url|src|image-set|["'\\]/i.test(value);
  }
});

/** @param {unknown} value @param {number} most */
const text = (value, most = 600) => String(value).slice(0, most);

/** @param {unknown} value @returns {any[]} */
const list = (value) => (Array.isArray(value) ? value : []);

/** @param {unknown} value @param {number} most */
function markup(value, most) {
  if (String(value).length > most) throw new Problem("Your code ran, but its drawing is too large to show.");
  return purifier.sanitize(String(value), ALLOWED);
}

/** @param {any} table @returns {Table} */
function safeTable(table) {
  /** @param {unknown} value */
  const cell = (value) => (value === null || typeof value === "number" ? value : text(value));
  return {
    title: text(table.title),
    columns: list(table.columns).map((column) => text(column)),
    rows: list(table.rows).map((row) => list(row).map(cell)),
  };
}

/** @param {any} answer @param {import("../figure/figure.js").Figure} figure @param {Settings} asked @returns {Shown} */
export function safeShown(answer, figure, asked) {
  // Python may fit a number to the model. It has no say in the model, or in what the reader typed or brought.
  const fixed = figure.controls.subject.filter((name) => name in asked);
  const state = figure.names.map((name) => [
    name,
    fixed.includes(name) ? asked[name] : text(answer.state[name] ?? figure.state[name], 3000),
  ]);
  const limits = Object.entries(answer.limits).map(([name, ends]) => [name, list(ends).map(Number)]);
  const views = Object.entries(answer.views ?? {})
    .filter(([name]) => /^[a-z]\w{0,30}$/.test(name) && ![...figure.names, "figure"].includes(name))
    .map(([name, view]) => [name, { chosen: Number(view.chosen), count: Number(view.count) }]);
  return {
    state: Object.fromEntries(state),
    notes: answer.notes.length ? [text(list(answer.notes).join(" "))] : [],
    fitted: {},
    limits: Object.fromEntries(limits),
    readout: markup(answer.readout ?? "", MOST_MARKUP / 10),
    drawing: markup(answer.drawing ?? "", MOST_MARKUP),
    views: Object.fromEntries(views.slice(0, 8)),
    tables: list(answer.tables).map(safeTable),
    sound: answer.sound ? text(answer.sound, MOST_MARKUP) : undefined,
  };
}

/** @param {any} fault @returns {Fault} */
export const safeFault = ({ file, line, error, words }) => ({
  file: text(file),
  line: Math.round(Number(line)) || 1,
  error: text(error),
  words: text(words, 800),
});
