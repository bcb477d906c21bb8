// The page: wakes its figures, keeps their state in the address, and swaps chapters without a reload.

import Swup, { updateHistoryRecord } from "swup";
import { ROOT } from "../downloads/downloads.js";
import { listenForEditions } from "../downloads/notice.js";
import { Figure } from "../figure/figure.js";
import { all, fromQuery, hasFlag, hit, one } from "../lib/dom.js";
import { ifStorage } from "../lib/storage.js";
import { listenForArrivals } from "./arrival.js";
import { explain } from "./glossary.js";
import { reveal } from "./reveal.js";
import { listenForTools, openTool } from "./tools.js";

/** @type {Figure[]} */
let figures = [];
/** The figure that the address follows: the last that the reader touched. @type {Figure | undefined} */
let followed;
/** The page on show. After Back, the address is ahead of it. */
let path = location.pathname;
/** How the reader left each page. @type {Map<string, {scroll: number, figures: Map<string, Settings>}>} */
const left = new Map();
let addressTimer = 0;
/** @type {(() => void) | undefined} */
let unwritten;

function asLeft() {
  const page = left.get(path) ?? { scroll: 0, figures: new Map() };
  left.set(path, page);
  return page;
}

function writeAddress() {
  const write = unwritten;
  unwritten = undefined;
  addressTimer = write ? window.setTimeout(writeAddress, 350) : 0;
  write?.();
}

/** Safari allows only so many changes of address a second, so quick ones are merged. @param {Figure} figure */
function remember(figure) {
  const { settings, id } = figure;
  asLeft().figures.set(id, settings);
  if (figure !== followed) return;
  const hash = `#${id && `figure=${id}&`}${figure.fragment}`;
  unwritten = () => updateHistoryRecord(location.pathname + location.search + hash);
  if (!addressTimer) writeAddress();
}

/** Open the state that a fragment holds, if it holds one. @param {string} hash */
function follow(hash) {
  const { figure: id = "", ...settings } = fromQuery(hash.slice(1));
  const figure = figures.find((figure) => figure.id === id);
  if (!figure || !hash.includes("=")) return undefined;
  followed = figure;
  figure.open(settings, true);
  return figure;
}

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

/** @param {boolean} returning by Back or Forward, where what the reader left counts for more than the address */
function wake(returning) {
  path = location.pathname;
  followed = undefined;
  const page = asLeft();
  figures = all(document, "figure[data-instrument]").map((element) => new Figure(element, remember));
  const linked = returning && page.figures.size ? undefined : follow(location.hash);
  for (const figure of figures) {
    const settings = page.figures.get(figure.id);
    if (settings && figure !== linked) figure.open(settings, true);
    for (const type of ["click", "input", "keydown", "pointerdown"]) {
      figure.element.addEventListener(type, () => (followed = figure), { capture: true });
    }
    approach.observe(figure.element);
  }
  if (returning) scrollTo({ top: page.scroll });
  else if (linked?.id) reveal(linked.element);
  if (hasFlag("slide")) openTool("present", { figures });
  if (hasFlag("embed") && document.querySelector("[data-keeps-state]")) openTool("framed", { figures });
  for (const part of all(document, "[data-opens]")) openTool(part.dataset.opens ?? "", { figures });
}

function start() {
  const swup = new Swup({
    containers: ["#page"],
    animationSelector: false,
    linkSelector: "a[href]:not(.phrase, .term)",
    skipPopStateHandling: () => false,
  });
  swup.hooks.on("visit:start", (visit) => {
    visit.animation.animate = false;
    if (!visit.history.popstate) unwritten?.();
    unwritten = undefined;
    for (const figure of figures) {
      // Text that was refused is not in the address, but it is the reader's all the same.
      if (figure.element.dataset.status) asLeft().figures.set(figure.id, figure.settings);
      figure.leave();
    }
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
  swup.hooks.on("page:view", (visit) => {
    one(document, "main").focus({ preventScroll: true });
    wake(visit.history.popstate);
  });

  addEventListener("hashchange", (event) => {
    unwritten = undefined;
    const figure = follow(new URL(event.newURL).hash);
    if (figure?.id) reveal(figure.element);
  });
  document.addEventListener("click", (event) => {
    const link = /** @type {HTMLAnchorElement | null} */ (hit(event, "a.phrase, :not(.meaning *) > a.term"));
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (link.dataset.term) explain(link);
    const figure = follow(link.hash);
    if (figure) reveal(figure.element, link);
  });
  addEventListener("scroll", () => {
    if (path === location.pathname) asLeft().scroll = scrollY;
  });
  ifStorage(() => listenForEditions(ROOT));
  listenForArrivals();
  listenForTools(() => figures);
  wake(false);
}

start();
