// "Show the code", and the challenges that lead to it. docs/editing-code.md describes the whole.

import { fetchData } from "../downloads/downloads.js";
import { openDialog } from "../lib/dialog.js";
import { ChallengeView } from "./challenge.js";
import { CodePanel } from "./panel.js";

/** @type {Sources | undefined} */
let sources;
/** @type {WeakMap<import("../figure/figure.js").Figure, CodePanel>} */
const panels = new WeakMap();

/** @param {import("../page/tools.js").Place} place */
export async function open({ figures, figure, button }) {
  const task = button?.dataset.challenge ? new ChallengeView(button) : undefined;
  const subject = task ? figures.find(({ id }) => id === task.challenge.figure) : figure;
  sources ??= await fetchData(SITE.sources).catch(() => {
    openDialog("The code did not load", "<p>Check your connection, then try again.</p>");
  });
  if (!sources || !subject?.element.isConnected) return;
  const panel = panels.get(subject) ?? new CodePanel(subject, sources);
  panels.set(subject, panel);
  panel.open(button);
  if (task) panel.take(task);
}
