// Search across the book, on the reader's device. glassloom/assets/search.py writes the text that it looks through.

import MiniSearch from "minisearch";
import { fetchData, ROOT } from "../downloads/downloads.js";
import { openDialog } from "../lib/dialog.js";
import { all, hit, make, one } from "../lib/dom.js";

/** @typedef {{address: string, page: string, heading: string, text: string}} Section */

const MOST = 20;
/** How much a match counts, by where it is. A reader wants the meaning or the story before the rest. */
const WEIGHTS = { "glossary/": 1.5, "chapters/": 1.3, "sources/": 0.5, "teaching/": 0.4 };

/** @type {{sections: Section[], index: MiniSearch} | undefined} */
let book;

async function load() {
  const download = await (await fetch(new URL("search.json", ROOT), { cache: "no-cache" })).json();
  /** @type {Section[]} */
  const sections = await fetchData(download);
  const weight = (/** @type {number} */ id) =>
    Object.entries(WEIGHTS).find(([start]) => sections[id].address.startsWith(start))?.[1] ?? 1;
  const index = new MiniSearch({
    fields: ["heading", "text"],
    searchOptions: {
      boost: { heading: 3 },
      boostDocument: weight,
      fuzzy: (term) => (term.length > 4 ? 0.25 : false),
      prefix: (term) => term.length > 2,
    },
  });
  await index.addAllAsync(sections.map((section, id) => ({ id, ...section })));
  return { sections, index };
}

/** A few words from round the best match, with every match marked. @param {string} text @param {string[]} terms */
function excerpt(text, terms) {
  const pieces = text.split(/([\p{L}\p{N}]+)/u);
  const [longest] = terms.toSorted((a, b) => b.length - a.length);
  const start = Math.max(0, pieces.findIndex((piece) => piece.toLowerCase() === longest) - 16);
  const shown = pieces.slice(start, start + 54);
  const marked = shown.map((piece) =>
    terms.includes(piece.toLowerCase()) ? make("mark", {}, piece) : piece,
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
    const { sections, index } = book;
    const exact = index.search(input.value, { combineWith: "AND" });
    const found = exact.length ? exact : index.search(input.value);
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
