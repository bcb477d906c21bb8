// A box with the way to every section and figure, the link to this slide, and the keys.

import { openDialog } from "../lib/dialog.js";
import { make, one } from "../lib/dom.js";
import { gist } from "./slides.js";

const MARKUP = `<div class="slide-menu"><ol></ol><div>
<label>Link to this slide <input readonly></label>
<dl>
<dt>→ ←<dd>Next and previous. So do Page Down and Up, and swipes
<dt>H<dd>Hide a figure's outcome, or show it
<dt>E<dd>Enlarge each part of a figure in turn
<dt>C<dd>All of a figure's controls
<dt>S<dd>Share a figure with the room
<dt>G<dd>Glance at the last figure, and come back
<dt>N<dd>Notes beside the slide
<dt>W<dd>Notes in their own window
<dt>F<dd>Full screen
<dt>M<dd>This menu
<dt>Esc<dd>Back to the chapter
</dl></div></div>`;

/** @param {import("./slides.js").Slide[]} slides @param {(index: number) => void} go */
export function openMenu(slides, go) {
  const dialog = openDialog("Slides and keys", MARKUP);
  const link = /** @type {HTMLInputElement} */ (one(dialog, "input"));
  link.value = location.href;
  link.onfocus = () => link.select();
  slides.forEach((slide, index) => {
    if (!["title", "section", "figure"].includes(slide.kind)) return;
    const name = slide.figure ? `Figure: ${gist(slide)}` : slide.section;
    const button = make(
      "button",
      { className: slide.figure ? "" : "major" },
      make("span", {}, name),
      ` ${index + 1}`,
    );
    button.onclick = () => {
      dialog.close();
      go(index);
    };
    one(dialog, "ol").append(make("li", {}, button));
  });
}
