// A figure inside a frame on someone else's page.

import { hasFlag, hit } from "../lib/dom.js";

/** Make links open outside the frame, and the credit lead to the state on show.
 * @param {import("../page/tools.js").Place} place */
export function open({ figures: [figure] }) {
  /** @param {Event} event */
  function aim(event) {
    const link = hit(event, "a[href]");
    if (!(link instanceof HTMLAnchorElement)) return;
    link.target = "_blank";
    if (link.matches(".credit [data-keeps-state]")) link.hash = figure.publicFragment;
    if (hasFlag("light")) link.search = "light";
  }
  for (const type of ["click", "pointerdown"]) addEventListener(type, aim, { capture: true });
}
