// A line at the foot of the window, for news of another edition.

import { make, one } from "../lib/dom.js";
import { megabytes } from "./files.js";

/** @param {string} words @param {string} label @param {() => void} act */
function notice(words, label, act) {
  document.querySelector(".edition")?.remove();
  const status = make("p", { role: "status" });
  const main = make("button", { className: "button main", onclick: act }, label);
  const later = make("button", { className: "button", onclick: () => box.remove() }, "Later");
  const box = make("div", { className: "edition" }, status, main, later);
  one(document, "#page").append(box);
  status.textContent = words;
}

/** The address holds the state of the figure in use, so a reload keeps it. */
export const offerReload = () => notice("The book has a new edition.", "Reload", () => location.reload());

/** The service worker tells how an update of the saved book ended. With a `size`, it waits for the reader.
 * @param {URL} root */
export function listenForEditions(root) {
  let told = false;
  const toUpdate = () => location.assign(new URL("offline/", root));
  navigator.serviceWorker.addEventListener("message", ({ data }) => {
    if (data.root !== root.href) return;
    if (data.saved) return offerReload();
    if (told) return;
    told = true;
    if (data.size)
      notice(
        `A new edition needs ${megabytes(data.size)}. This one still works.`,
        "See the update",
        toUpdate,
      );
    else notice("A new edition could not be saved yet. This one still works.", "See why", toUpdate);
  });
}
