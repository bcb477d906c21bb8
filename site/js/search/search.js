// Search across the book, on the reader's device. glassloom/assets/search.py writes the text that it looks through.

import MiniSearch from "minisearch";
import { fetchData, ROOT } from "../downloads/downloads.js";
import { openDialog } from "../lib/dialog.js";
import { all, hit, make, one } from "../lib/dom.js";

/** A glossary entry's `taughtIn` is the place in the list of the section that teaches it.
 * @typedef {Record<"address" | "page" | "heading" | "text", string> & {folded: boolean, taughtIn: number | null}} Section */

const MOST = 20;
/** How much a match counts, by where it is. A reader wants the meaning or the story before the rest. */
const WEIGHTS = { "glossary/": 1.5, "chapters/": 1.3, "sources/": 0.5, "teaching/": 0.4 };
const FOLDED = 0.4;

/** @type {{sections: Section[], index: MiniSearch} | undefined} */
let book;

/** LayerNorm is found as one word or as two. @param {string} word */
const spellings = (word) =>
  [...new Set([word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)])].map((part) => part.toLowerCase());

/** "Layer norm" and "LayerNorm" name the same term. @param {string} words */
const squashed = (words) => words.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();

/** @param {Section} section */
const termOf = ({ heading, taughtIn }) => (taughtIn === null ? "" : squashed(heading));

/** @param {Section} section */
const weight = ({ address, folded }) =>
  (Object.entries(WEIGHTS).find(([start]) => address.startsWith(start))?.[1] ?? 1) * (folded ? FOLDED : 1);

async function load() {
  const download = await (await fetch(new URL("search.json", ROOT), { cache: "no-cache" })).json();
  /** @type {Section[]} */
  const sections = await fetchData(download);
  const index = new MiniSearch({
    fields: ["heading", "text", "term"],
    tokenize: (text) => text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [],
    processTerm: spellings,
    searchOptions: {
      fields: ["heading", "text"],
      processTerm: (word) => word.toLowerCase(),
      boost: { heading: 3 },
      boostDocument: (id) => weight(sections[id]),
      fuzzy: (term) => (term.length > 4 ? 0.25 : false),
      prefix: (term) => term.length > 2,
    },
  });
  await index.addAllAsync(sections.map((section, id) => ({ id, ...section, term: termOf(section) })));
  return { sections, index };
}

/** The best matches first. Words that name a term lead to the section that teaches it, then to its meaning.
 * @param {NonNullable<typeof book>} book @param {string} words @returns {{id: number, terms: string[]}[]} */
function find({ sections, index }, words) {
  const exact = index.search(words, { combineWith: "AND" });
  const found = exact.length ? exact : index.search(words);
  const [meaning] = index.search(squashed(words), { fields: ["term"], prefix: false });
  if (!meaning) return found;
  const terms = found.find(({ id }) => id === meaning.id)?.terms ?? meaning.terms;
  const leaders = [Number(sections[meaning.id].taughtIn), meaning.id].map((id) => ({ id, terms }));
  return [...leaders, ...found.filter(({ id }) => !leaders.some((leader) => leader.id === id))];
}

/** A few words from round the best match, with every match marked. @param {string} text @param {string[]} terms */
function excerpt(text, terms) {
  const pieces = text.split(/([\p{L}\p{N}]+)/u);
  const [longest] = terms.toSorted((a, b) => b.length - a.length);
  const best = pieces.findIndex((piece) => terms.every((term) => spellings(piece).includes(term)));
  const first = best >= 0 ? best : pieces.findIndex((piece) => spellings(piece).includes(longest));
  const start = Math.max(0, first - 16);
  const shown = pieces.slice(start, start + 54);
  const marked = shown.map((piece) =>
    spellings(piece).some((word) => terms.includes(word)) ? make("mark", {}, piece) : piece,
  );
  return make("span", {}, start ? "…" : "", ...marked, start + 54 < pieces.length ? "…" : "");
}

/** @param {Section} section @param {string[]} terms */
function entry({ address, page, heading, text }, terms) {
  const within = address.startsWith("instruments/") ? "Instrument" : heading === page ? "" : page;
  const link = make("a", {}, make("small", {}, within), make("strong", {}, heading), excerpt(text, terms));
  link.href = new URL(address, ROOT).href;
  return make("li", {}, link);
}

export async function open() {
  const dialog = openDialog(
    "Search the book",
    `<input type="search" aria-label="Words to look for" placeholder="Try “softmax”" maxlength="200" spellcheck="false">
     <p role="status"></p><ol></ol>`,
  );
  dialog.className = "search";
  const [input, status] = [/** @type {HTMLInputElement} */ (one(dialog, "input")), one(dialog, "p")];
  input.focus();

  function show() {
    if (!book) return;
    const { sections } = book;
    const found = find(book, input.value);
    one(dialog, "ol").replaceChildren(
      ...found.slice(0, MOST).map(({ id, terms }) => entry(sections[id], terms)),
    );
    const count = found.length > MOST ? `The best ${MOST} of ${found.length}` : `${found.length} found`;
    status.textContent = found.length ? count : input.value.trim() && "Nothing found. Try another word.";
  }

  input.oninput = show;
  dialog.onclick = (event) => {
    if (hit(event, "a")) dialog.close();
  };
  dialog.onkeydown = (event) => {
    const stops = all(dialog, "input, a");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else return;
    event.preventDefault();
  };
  try {
    if (!book) status.textContent = "Loading…";
    book ??= await load();
    show();
  } catch {
    status.textContent = "The book’s text did not load. Check your connection, and open Search again.";
  }
}
