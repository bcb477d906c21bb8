// What a reader should know before passing a figure on.

import { make, one } from "../lib/dom.js";

export const BEHIND =
  "Your latest change has not been drawn. Everything here is for the last figure that was.";

/** Put these at the top of a box, where a screen reader says them as it opens.
 * @param {HTMLElement} dialog @param {(string | false)[]} warnings */
export function warn(dialog, warnings) {
  const lines = warnings.flatMap((words) => (words ? make("p", {}, words) : []));
  const list = make("div", { className: "warnings", id: "warnings" }, ...lines);
  one(dialog, "header").after(list);
  dialog.setAttribute("aria-describedby", list.id);
}
