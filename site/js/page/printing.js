// Paper cannot unfold, and older browsers give print.css no way into a shut fold.

import { all } from "../lib/dom.js";

export function unfoldAnswersForPrint() {
  addEventListener("beforeprint", () => {
    const shut = all(document, "details.question:not([open])");
    /** @param {boolean} open */
    function setAll(open) {
      for (const question of shut) question.toggleAttribute("open", open);
    }
    setAll(true);
    addEventListener("afterprint", () => setAll(false), { once: true });
  });
}
