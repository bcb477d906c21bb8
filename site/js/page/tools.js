// What a button with `data-tool` opens. Each tool's code and styles are fetched when it is first wanted.
// A tool has the name of its file, by which the build finds css/tools/NAME.css.

import { ASSETS } from "../downloads/downloads.js";
import { openDialog } from "../lib/dialog.js";
import { hit, make, one } from "../lib/dom.js";
import { fetchAfresh } from "../lib/http-cache.js";

/** @typedef {import("../figure/figure.js").Figure} Figure */
/** Where a tool was asked for: on a page with these figures, and perhaps by a button in one of them.
 * @typedef {{figures: Figure[], figure?: Figure, button?: HTMLElement}} Place */

/** @type {Record<string, () => Promise<{open: (place: Place) => unknown}>>} */
const TOOLS = {
  code: () => import("../code/code.js"),
  data: () => import("../share/data.js"),
  forget: () => import("../offline/forget.js"),
  framed: () => import("../share/framed.js"),
  gallery: () => import("./gallery.js"),
  offline: () => import("../offline/offline.js"),
  present: () => import("../present/present.js"),
  search: () => import("../search/search.js"),
  share: () => import("../share/share.js"),
};

/** The tools whose stylesheets are in the page, or on their way. @type {Map<string, Promise<unknown>>} */
const styled = new Map();

/** @param {string} name */
function addStyle(name) {
  if (SITE.styles[name] && !styled.has(name)) {
    const href = new URL(SITE.styles[name], ASSETS).href;
    const link = make("link", { rel: "stylesheet", href, crossOrigin: "anonymous" });
    const loading = new Promise((resolve, onerror) => {
      // A block page loads too, as a sheet with no rules.
      const onload = () => (link.sheet?.cssRules.length ? resolve(link) : onerror());
      Object.assign(link, { onload, onerror });
    });
    styled.set(name, loading);
    document.head.append(link);
  }
  return styled.get(name);
}

/** Where each tool was last asked for. @type {Map<string, Place>} */
const wanted = new Map();

/** @param {string} name @param {Place} place */
export async function openTool(name, place) {
  const page = one(document, "#page");
  wanted.set(name, place);
  const [tool] = await Promise.all([TOOLS[name](), addStyle(name)]).catch(() => []);
  if (!tool) fetchAfresh(".js", ".css");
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
