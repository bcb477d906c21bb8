// Fetches the gallery's later pictures as the reader comes near. glassloom/figures/gallery.py is the other end.

import { fetchData } from "../downloads/downloads.js";
import { all } from "../lib/dom.js";

const approach = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) fill(target);
  },
  { rootMargin: "400px" },
);
addEventListener("glassloom:leave", () => approach.disconnect());

/** A card whose picture fails is still a link, and tries again when it next comes near. @param {Element} card */
async function fill(card) {
  const picture = await fetchData(JSON.parse(card.getAttribute("data-picture") ?? "")).catch(() => "");
  card.innerHTML ||= picture;
  if (picture) approach.unobserve(card);
}

export function open() {
  for (const card of all(document, "[data-picture]")) approach.observe(card);
}
