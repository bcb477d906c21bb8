// Runs before the first paint, as a plain script, so that it works where modules do not.

import { all, hasFlag, make, one } from "../lib/dom.js";
import { fetchAfresh } from "../lib/http-cache.js";
import { SUPPORTED } from "../lib/supported.js";
import { reflectAria } from "./aria.js";
import { unfoldAnswersForPrint } from "./printing.js";
import { applyTheme } from "./theme.js";

applyTheme();
reflectAria();
unfoldAnswersForPrint();
document.documentElement.toggleAttribute("data-scripted", true);
document.documentElement.toggleAttribute("data-embed", hasFlag("embed"));

const sheet = /** @type {HTMLLinkElement} */ (one(document, "link[rel=stylesheet]"));
const refused = !getComputedStyle(document.documentElement).getPropertyValue("--ink");
if (origin !== "null") document.fonts.addEventListener("loadingerror", () => fetchAfresh(".woff2"));

// A font that came too late for the first page can be used from the next, where it moves nothing.
document.addEventListener("swup:content:replace", () => {
  if (document.fonts.status !== "loaded") return;
  for (const rule of document.styleSheets[0].cssRules) {
    if (rule instanceof CSSFontFaceRule) rule.style.setProperty("font-display", "swap");
  }
});

/** Leave the book readable, and say why its figures cannot be changed. @param {string} reason */
function freeze(reason) {
  document.documentElement.toggleAttribute("data-frozen", true);
  for (const part of all(document, ".cover, .preview:empty")) part.remove();
  for (const control of all(document, "[data-tool], figure :is(button, input, select, textarea)"))
    control.toggleAttribute("disabled", true);
  for (const notes of all(document, "figure .notes, .saving [role=alert]")) notes.textContent = reason;
}

/** With no styles, a drawing shows all of its views at once, and in black. */
function withholdDrawings() {
  fetchAfresh(".css");
  const words = `${sheet.href.split("/").at(-1)} did not load. Reload the page. If that fails, the server must send .css files as text/css.`;
  document.body.prepend(make("p", { role: "alert" }, words));
  const style = new CSSStyleSheet();
  style.replaceSync("svg, .drawing { display: none }");
  document.adoptedStyleSheets = [style];
}

let failed = "";
/** @param {Event} event */
function noteFailure({ target }) {
  if (target instanceof HTMLScriptElement) failed = target.src;
}
addEventListener("error", noteFailure, { capture: true });

addEventListener("DOMContentLoaded", () => {
  document.querySelector(".unscripted")?.remove();
  if (refused) withholdDrawings();
  if (location.protocol === "file:") {
    freeze(
      "To change figures or save the book, open it through a web server. In its folder, run python3 serve.py if that file is there, or else python3 -m http.server",
    );
    for (const link of /** @type {HTMLAnchorElement[]} */ (all(document, "a[href]"))) {
      if (link.protocol === "file:" && link.pathname.endsWith("/")) link.pathname += "index.html";
    }
  } else if (!SUPPORTED) {
    const words = "This browser is too old to change the figures, but you can still read the book.";
    const cure = "Update to Safari 16.4, Chrome 112 or Firefox 115, or newer.";
    document.body.prepend(make("p", { className: "too-old" }, `${words} ${cure}`));
    freeze("This browser is too old to change this figure.");
  } else if (failed) {
    fetchAfresh(".js");
    const file = failed.split("/").at(-1);
    freeze(
      `${file} did not load. Reload the page. If that fails, the server must send .js files as text/javascript.`,
    );
  }
});
