// The Share box: a link, its QR code, a snippet for another page, and files.

import { isLight } from "../downloads/downloads.js";
import { openDialog } from "../lib/dialog.js";
import { all, one } from "../lib/dom.js";
import { frameHeight, snippet } from "./embed.js";
import { isLocal, linkTo } from "./links.js";
import { EASY_CHARACTERS, MOST_CHARACTERS, qrCode } from "./qr.js";
import { listenForSaves } from "./saving.js";
import { snapshot } from "./snapshot.js";
import { BEHIND, warn } from "./warnings.js";

/** @typedef {import("./snapshot.js").Snapshot} Snapshot */

/** @param {string} name @param {string} label @param {string} action */
const field = (name, label, action) => `<div class="field">
  <input readonly data-field="${name}" aria-label="${label}">
  <button type="button" data-copy${name === "link" ? ' class="main"' : ""}>${action}</button></div>`;

const MARKUP = `<div class="share">
  <section>
    <h3>Link</h3>
    <p>It opens the figure just as it is now. Anyone who has the link can read the text in it.</p>
    ${field("link", "Link", "Copy link")}
    <p role="status"></p>
    <label><input type="checkbox" aria-describedby="light-link"> Light class link</label>
    <p id="light-link">Each phone asks before it downloads a model, so a whole class does not swamp the network.</p>
  </section>
  <section class="qr"><div></div><p></p><button type="button">Show it large</button></section>
  <section class="files">
    <h3>Save</h3>
    <div class="field">
      <button type="button" data-save="png">PNG picture</button>
      <button type="button" data-save="svg">SVG drawing</button>
      <button type="button" data-save="csv">CSV table</button>
    </div>
    <p role="status"></p>
  </section>
  <section>
    <h3>Embed</h3>
    <p>Paste this into the HTML of a course page or a blog.
      <span data-http>A page on https will refuse it, because this book is on plain http.</span></p>
    ${field("embed", "Embed code", "Copy code")}
    <p role="status"></p>
  </section>
</div>`;

/** @param {Snapshot} shot */
const warningsFor = ({ behind, hidden, covered, edited, files }) => [
  behind && BEHIND,
  covered &&
    "This figure is still covered, and the link keeps it so. Files and the embedded figure show the outcome.",
  hidden &&
    !covered &&
    "The outcome is hidden here, but the link, files and the embedded figure all show it.",
  edited &&
    "You have edited this figure’s code. Links never carry code, so the link opens the original. To save a picture, go back to the original code.",
  ...files.map(
    (noun) =>
      `Your ${noun} stays on this device. The link shows a sample ${noun} in its place, and says so. A file that you save is made from yours.`,
  ),
  isLocal() &&
    `This address, ${location.hostname}, works only on this computer. Other devices cannot open the link or the QR code.`,
];

/** The one way to copy that also works on plain HTTP and in a frame. @param {HTMLElement} section */
function copy(section) {
  const input = /** @type {HTMLInputElement} */ (one(section, "[data-field]"));
  input.focus();
  input.select();
  const copied = document.execCommand("copy");
  one(section, "[data-copy]").focus();
  if (!copied) input.focus();
  one(section, "[role=status]").textContent = copied ? "Copied." : "It is selected. Copy it from the box.";
}

/** @param {HTMLElement} part @param {string} link */
function showCode(part, link) {
  const fits = link.length <= MOST_CHARACTERS;
  const words = fits
    ? "A long text makes a fine code. Phones may need to come close."
    : `This link is too long for a QR code. It has ${link.length.toLocaleString("en")} characters, and a code holds ${MOST_CHARACTERS.toLocaleString("en")}. Shorten the text, or copy the link.`;
  const code = fits ? qrCode(link) : "";
  one(part, "div").innerHTML = code;
  one(part, "p").textContent = link.length > EASY_CHARACTERS ? words : "";
  one(part, "button").hidden = !fits;
  one(part, "button").onclick = () => openDialog("Scan to open the figure", code).classList.add("poster");
}

/** @param {import("../page/tools.js").Place} place */
export async function open({ figure }) {
  if (!figure) return;
  const shot = snapshot(figure);
  const height = await frameHeight(shot);
  const dialog = openDialog("Share this figure", MARKUP);
  const input = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ (one(dialog, selector));
  const light = input("[type=checkbox]");
  function write() {
    const link = linkTo(shot, light.checked);
    input("[data-field=link]").value = link;
    input("[data-field=embed]").value = snippet(shot, light.checked, height);
    for (const status of all(dialog, "[role=status]")) status.textContent = "";
    showCode(one(dialog, ".qr"), link);
  }
  Object.assign(light, { checked: isLight(), onchange: write });
  write();
  warn(dialog, warningsFor(shot));
  one(dialog, "[data-http]").hidden = location.protocol === "https:" || isLocal();
  for (const button of all(dialog, "[data-copy]"))
    button.onclick = () => copy(/** @type {HTMLElement} */ (button.closest("section")));
  if (shot.edited) for (const button of all(dialog, "[data-save=png], [data-save=svg]")) button.remove();
  listenForSaves(dialog, one(dialog, ".files [role=status]"), shot);
}
