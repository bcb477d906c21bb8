// The Data box: a figure's sentence, to read or to hear, and its numbers as tables.

import { openDialog } from "../lib/dialog.js";
import { one } from "../lib/dom.js";
import { listenForSaves } from "./saving.js";
import { coverOf, factList, snapshot } from "./snapshot.js";
import { readOnPress } from "./speech.js";
import { drawTable } from "./table.js";
import { BEHIND, warn } from "./warnings.js";

const EDITED = "You have edited this figure’s code. This sentence and these numbers come from your version.";

const GUESS = `<div class="data">
  <p>This figure is covered, and its numbers would give the answer away.</p>
  <div class="field"><button type="button" class="main">I have guessed. Show me!</button></div>
</div>`;

const MARKUP = `<div class="data">
  <p class="sentence"></p>
  <div class="field">
    <button type="button" data-speak>Read aloud</button>
    <button type="button" data-save="csv">Download CSV</button>
  </div>
  <p role="status"></p>
  <div class="tables"><p>Fetching the numbers…</p></div>
</div>`;

/** @param {HTMLElement} part @param {Promise<Table[]>} wanted */
async function showTables(part, wanted) {
  try {
    const tables = await wanted;
    if (tables.length) part.replaceChildren(...tables.map(drawTable));
    else one(part, "p").textContent = "This figure has no table of numbers.";
  } catch {
    one(part, "p").textContent = "The numbers did not load. Check your connection, then open this again.";
  }
}

/** @param {import("../figure/figure.js").Figure} figure */
async function showData(figure) {
  const shot = snapshot(figure);
  const dialog = openDialog(`Data: ${shot.title}`, MARKUP);
  const status = one(dialog, "[role=status]");
  const closed = new AbortController();
  dialog.addEventListener("close", () => closed.abort());
  addEventListener("glassloom:leave", () => closed.abort(), { signal: closed.signal });
  warn(dialog, [shot.behind && BEHIND, shot.edited && EDITED]);
  one(dialog, ".sentence").append(...one(shot.copy, ".readout").childNodes);
  one(dialog, ".sentence").after(factList(shot));
  readOnPress(one(dialog, "[data-speak]"), status, shot.sentence, closed.signal);
  listenForSaves(dialog, status, shot);
  await showTables(one(dialog, ".tables"), shot.tables);
}

/** @param {import("../page/tools.js").Place} place */
export async function open({ figure }) {
  if (!figure) return;
  const cover = coverOf(figure);
  if (!cover) return showData(figure);
  const dialog = openDialog("Guess first", GUESS);
  one(dialog, ".main").onclick = () => {
    dialog.close();
    cover.click();
    showData(figure);
  };
}
