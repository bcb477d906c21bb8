// What a reader should know before passing a figure on.

import { one } from "../dom.js";

export const BEHIND =
  "Your latest change has not been drawn. Everything here is for the last figure that was.";

/** Put these at the top of a box, where a screen reader says them as it opens.
 * @param {HTMLElement} dialog @param {(string | false)[]} warnings */
export function warn(dialog, warnings) {
  const list = Object.assign(document.createElement("div"), { className: "warnings", id: "warnings" });
  for (const textContent of warnings.filter(Boolean)) {
    list.append(Object.assign(document.createElement("p"), { textContent }));
  }
  one(dialog, "header").after(list);
  dialog.setAttribute("aria-describedby", list.id);
}
