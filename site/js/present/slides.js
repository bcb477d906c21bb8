// Makes slides from the chapter on the page. Prose is copied; a figure is only pointed to, so that it stays live.

import { all, make, one } from "../lib/dom.js";
import { belongs, copy, pieces, screenfuls } from "./pieces.js";

/** @typedef {import("../figure/figure.js").Figure} Figure */
/** @typedef {object} Slide
 * @property {string} kind title, section, prose, figure, question, end, or the name of a box
 * @property {string} section the heading that it comes under
 * @property {Element} source its place in the chapter
 * @property {Element[]} blocks what it shows
 * @property {Element[]} notes
 * @property {Figure} [figure] */

const LEFT_OUT = ".deeper, .challenge, .for-class, .meaning, .speaker, [hidden], script, template";

/** What a box holds, less its heading and whatever gets a slide of its own. @param {Element} box */
const inside = (box) =>
  [...box.children].filter((part) => !part.matches(`.kicker, summary, figure, ${LEFT_OUT}`));

/** The first question slide is folded, and any more of its answer follow open. @param {Element} question */
function answers(question) {
  return screenfuls(inside(question)).map((blocks, index) => {
    const details = make("details", {}, copy(one(question, "summary")), ...blocks);
    details.toggleAttribute("open", index > 0);
    return { kind: "question", blocks: [details], notes: index ? [] : inside(question).map(copy) };
  });
}

/** @param {Element} turn the links to the chapters before and after */
function ending(turn) {
  const next = /** @type {HTMLAnchorElement | null} */ (turn.querySelector("[rel=next]"));
  const heading = make("h1", {}, "Any questions?");
  return next ? [heading, Object.assign(copy(next), { search: "?slide=1" })] : [heading];
}

/** @param {Element} part @param {Figure[]} figures @returns {(Partial<Slide> & {kind: string})[]} */
function slidesOf(part, figures) {
  const figure = figures.find(({ element }) => element === part);
  if (figure) return [{ kind: "figure", figure, notes: all(part, "figcaption").map(copy) }];
  if (part.matches(".opening")) return [{ kind: "title", blocks: [...part.children].map(copy) }];
  if (part.matches("h2")) return [{ kind: "section", blocks: [copy(part)] }];
  if (part.matches(".turn")) return [{ kind: "end", blocks: ending(part) }];
  if (!part.matches(".box, .note, .question"))
    return pieces(part).map((p) => ({ kind: "prose", blocks: [p] }));
  const nested = all(part, "figure").flatMap((element) => slidesOf(element, figures));
  if (part.matches(".question")) return [...answers(part), ...nested];
  const kind = part.classList[part.classList.length - 1];
  const headed = (/** @type {Element[]} */ blocks) => [...all(part, ":scope > .kicker").map(copy), ...blocks];
  return [...screenfuls(inside(part)).map((blocks) => ({ kind, blocks: headed(blocks) })), ...nested];
}

/** @param {HTMLElement} main @param {Figure[]} figures */
export function makeSlides(main, figures) {
  /** @type {Slide[]} */
  const slides = [];
  /** The slides that the last part went on, which speaker notes belong to. @type {Slide[]} */
  let latest = [];
  let section = one(main, "h1").textContent ?? "";

  /** @param {Slide} slide */
  function add(slide) {
    const last = slides[slides.length - 1];
    const open = slide.kind === "prose" && last?.kind === "prose" && !last.notes.length;
    if (open && belongs(last.blocks, slide.blocks[0])) last.blocks.push(...slide.blocks);
    else slides.push(slide);
    return slides[slides.length - 1];
  }

  for (const source of main.children) {
    if (source.matches("h2")) section = source.textContent ?? "";
    if (!source.matches(LEFT_OUT)) {
      latest = slidesOf(source, figures).map((made) =>
        add({ section, source, blocks: [], notes: [], ...made }),
      );
    }
    const spoken = source.matches(".speaker") ? [source] : all(source, ":not(.deeper) > .speaker");
    for (const slide of latest)
      slide.notes.unshift(...spoken.flatMap((notes) => [...notes.children].map(copy)));
  }
  return slides;
}

/** A slide in a line of text. @param {Slide} slide */
export function gist({ figure, blocks }) {
  const parts = figure ? [one(figure.element, ".heading strong")] : blocks;
  return parts.map((part) => (part.querySelector("summary") ?? part).textContent).join(" · ");
}
