// "Show the code", and the challenges that lead to it. docs/editing-code.md describes the whole.

import { fetchData } from "../downloads/downloads.js";
import { challengesOf, wasEditing } from "../figure/code-resume.js";
import { openDialog } from "../lib/dialog.js";
import { CodePanel } from "./panel.js";

/** @typedef {import("../figure/figure.js").Figure} Figure */

/** @type {Sources | undefined} */
let sources;
/** @type {WeakMap<Figure, CodePanel>} */
const panels = new WeakMap();

/** @param {Figure} figure */
function panelOf(figure) {
  if (!sources || !figure.element.isConnected) return undefined;
  if (!panels.has(figure)) panels.set(figure, new CodePanel(figure, sources));
  return panels.get(figure);
}

/** With no button, the page has just opened. @param {import("../page/tools.js").Place} place */
export async function open({ figures, figure, button }) {
  sources ??= await fetchData(SITE.sources).catch(() => {
    openDialog("The code did not load", "<p>Check your connection, then try again.</p>");
  });
  if (!button) {
    // One figure at a time, since edited code has one Python.
    for (const panel of figures.filter(wasEditing).map(panelOf)) await panel?.resume();
  } else if (figure) panelOf(figure)?.open(button);
  else {
    for (const subject of figures) {
      const chosen = challengesOf(subject).find(({ card }) => card.contains(button));
      if (chosen) panelOf(subject)?.openChallenge(chosen, button);
    }
  }
}
