// The page: wakes its figures, follows links to them, and swaps chapters without a reload.

import Swup from "swup";
import { ROOT } from "../downloads/downloads.js";
import { listenForEditions } from "../downloads/notice.js";
import { tickSolved, wasEditing } from "../figure/code-resume.js";
import { Figure } from "../figure/figure.js";
import { all, hasFlag, hit, one } from "../lib/dom.js";
import { ifStorage } from "../lib/storage.js";
import { SUPPORTED } from "../lib/supported.js";
import * as address from "./address.js";
import { focusTarget, listenForArrivals } from "./arrival.js";
import { explain } from "./glossary.js";
import * as place from "./place.js";
import { reveal } from "./reveal.js";
import { listenForTools, openTool } from "./tools.js";

/** @type {Figure[]} */
let figures = [];
/** The page on show. It is unset while another is on its way. @type {string | undefined} */
let path;

// The list of a figure's recordings is fetched when the reader first comes near it.
const approach = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      figures.find((figure) => figure.element === target)?.expect({});
      approach.unobserve(target);
    }
  },
  { rootMargin: "300px" },
);

/** Show what the address leads to.
 * @param {(() => void) | undefined} resume puts the reader back, if they have been here before
 * @param {boolean} obey whether a link in it counts for more than what the figure's record holds */
function arrive(resume, obey) {
  const link = address.linkIn(figures, location.hash);
  address.attach(undefined); // what is still unwritten was for the last entry
  address.attach(link?.figure);
  if (obey) link?.figure.follow(link.settings);
  else if (link && !link.figure.covered) address.changed(link.figure);
  if (resume) resume();
  else if (link?.figure.element.querySelector("a.alone")) reveal(link.figure.element);
  else setTimeout(focusTarget); // after the browser's own move to a fragment, which drops the focus
}

function wake() {
  path = location.pathname;
  const { id, resume } = place.enter();
  place.unfold();
  const scope = hasFlag("embed") ? ` ${id}` : "";
  figures = all(document, "figure[data-instrument]").map((part) => new Figure(part, address.changed, scope));
  for (const figure of figures) {
    for (const type of ["click", "input", "keydown", "pointerdown"]) {
      figure.element.addEventListener(type, () => address.attach(figure), { capture: true });
    }
    approach.observe(figure.element);
    tickSolved(figure);
  }
  arrive(resume, !resume);
  if (figures.some(wasEditing)) openTool("code", { figures });
  if (hasFlag("slide")) openTool("present", { figures });
  if (hasFlag("embed") && document.querySelector("[data-keeps-state]")) openTool("framed", { figures });
  for (const part of all(document, "[data-opens]")) openTool(part.dataset.opens ?? "", { figures });
}

/** @param {MouseEvent} event */
function pressInProse(event) {
  const link = /** @type {HTMLAnchorElement | null} */ (hit(event, "a.phrase, :not(.meaning *) > a.term"));
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (link.dataset.term) explain(link);
  const phrase = address.linkIn(figures, link.hash);
  if (!phrase) return;
  address.attach(phrase.figure);
  phrase.figure.follow(phrase.settings);
  reveal(phrase.figure.element, link);
}

function start() {
  const here = () => location.pathname + location.search;
  const swup = new Swup({
    containers: ["#page"],
    animationSelector: false,
    linkSelector: "a[href]:not(.phrase, .term)",
    skipPopStateHandling: () => false,
    // A link within the page is left to the browser, which gives it an entry in the history.
    ignoreVisit: (url, { el } = {}) => url.startsWith(`${here()}#`) || Boolean(el?.closest("[data-no-swup]")),
  });
  swup.hooks.on("visit:start", (visit) => {
    visit.animation.animate = false;
    path = undefined;
    address.attach(undefined);
    place.leave();
    for (const figure of figures) figure.leave();
    approach.disconnect();
    dispatchEvent(new Event("glassloom:leave"));
  });
  // A page from a newer edition must not run on this edition's scripts.
  swup.hooks.before("content:replace", (visit) => {
    const versions = [document, visit.to.document].map(
      (page) => page?.getElementById("page")?.dataset.version,
    );
    if (versions[0] === versions[1]) return undefined;
    location.reload();
    return new Promise(() => {}); // which holds the swap back until the reload comes
  });
  swup.hooks.on("page:view", () => {
    one(document, "main").focus({ preventScroll: true });
    wake();
  });

  addEventListener("popstate", () => {
    if (path === location.pathname) arrive(place.enter().resume, true);
  });
  document.addEventListener("click", (event) => hit(event, "a[href]") && address.flush(), true);
  document.addEventListener("click", pressInProse);
  ifStorage(() => listenForEditions(ROOT));
  place.listenForPlaces();
  listenForArrivals();
  listenForTools(() => figures);
  wake();
}

if (SUPPORTED) start();
