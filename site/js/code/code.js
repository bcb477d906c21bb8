// "Show the code", and the challenges that lead to it. docs/editing-code.md describes the whole.

import { openDialog } from "../dialog.js";
import { fetchData } from "../downloads.js";
import { Quest } from "./quest.js";
import { Workbench } from "./workbench.js";

/** @type {Sources | undefined} */
let sources;
/** @type {WeakMap<import("../figure.js").Figure, Workbench>} */
const workbenches = new WeakMap();

/** @param {import("../tools.js").Place} place */
export async function open({ figures, figure, button }) {
  const quest = button?.dataset.challenge ? new Quest(button) : undefined;
  const subject = quest ? figures.find(({ id }) => id === quest.challenge.figure) : figure;
  sources ??= await fetchData(SITE.sources).catch(() => {
    openDialog("The code did not load", "<p>Check your connection, then try again.</p>");
  });
  if (!sources || !subject?.element.isConnected) return;
  const workbench = workbenches.get(subject) ?? new Workbench(subject, sources);
  workbenches.set(subject, workbench);
  workbench.open(button);
  if (quest) workbench.take(quest);
}
