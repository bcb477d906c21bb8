// What a button with `data-tool` opens. Each tool's code and styles are fetched when it is first wanted.
// A tool has the name of its file, by which the build lists its checksums and finds css/tools/NAME.css.

import { openDialog } from "../lib/dialog.js";
import { hit, one } from "../lib/dom.js";
import { importChecked } from "../lib/scripts.js";

/** @typedef {import("../figure/figure.js").Figure} Figure */
/** Where a tool was asked for: on a page with these figures, and perhaps by a button in one of them.
 * @typedef {{figures: Figure[], figure?: Figure, button?: HTMLElement}} Place */

/** @type {Record<string, () => Promise<{open: (place: Place) => unknown}>>} */
const TOOLS = {
  code: () => import("../code/code.js"),
  data: () => import("../share/data.js"),
  framed: () => import("../share/framed.js"),
  gallery: () => import("./gallery.js"),
  offline: () => import("../offline/offline.js"),
  present: () => import("../present/present.js"),
  search: () => import("../search/search.js"),
  share: () => import("../share/share.js"),
};

/** Where each tool was last asked for. @type {Map<string, Place>} */
const wanted = new Map();

/** @param {string} name @param {Place} place */
export async function openTool(name, place) {
  const page = one(document, "#page");
  wanted.set(name, place);
  const tool = await importChecked(name, TOOLS[name]).catch(() => undefined);
  // On a slow network the reader may have pressed again by now, or left the page.
  if (wanted.get(name) !== place || !page.isConnected) return;
  if (tool) await tool.open(place);
  // A browser remembers that a module failed, so only a reload tries again.
  else
    openDialog(
      "That did not load",
      "<p>Check your connection, then reload the page. Your place is kept.</p>",
    );
}

/** @param {() => Figure[]} onPage */
export function listenForTools(onPage) {
  document.addEventListener("click", (event) => {
    const [button, figures] = [hit(event, "[data-tool]"), onPage()];
    const figure = figures.find(({ element }) => element.contains(button));
    if (button) openTool(button.dataset.tool ?? "", { figures, figure, button });
  });
}
