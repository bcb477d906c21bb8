// Tells the keyboard and a screen reader where a link has led.

import { all, hit, one } from "../lib/dom.js";

/** Scrolling to the heading or fold that a link names would leave the keyboard's place behind, and the fold shut. */
export function focusTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target?.matches("h2, h3, details")) return;
  for (const fold of all(document, "details")) if (fold.contains(target)) fold.toggleAttribute("open", true);
  (target.querySelector("summary") ?? Object.assign(target, { tabIndex: -1 })).focus({ preventScroll: true });
}

export function listenForArrivals() {
  // A page that is swapped in makes no sound of its own.
  document.addEventListener("swup:page:view", () => {
    one(document, "#arrival").textContent = document.title;
  });

  // Following the skip link would write over the state of a figure in the address.
  document.addEventListener("click", (event) => {
    if (!hit(event, ".skip")) return;
    event.preventDefault();
    one(document, "main").focus();
  });
}
