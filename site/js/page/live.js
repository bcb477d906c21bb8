// Added to each page by `serve`, and never part of a built site. It is sent as it is, so it imports nothing.
// New prose and styles are swapped in. Any other change reloads the page, which keeps the reader's place.

/** Parts of a page that its scripts have taken hold of. */
const WOKEN = "figure, [data-opens]";

/** @param {ParentNode} parent @param {string} selector */
const all = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

let build = all(document, "script[data-build]")[0].dataset.build;

async function fetchPage() {
  const response = await fetch(location.pathname, { cache: "no-store" });
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** The page as it was served, before any script or reader changed it. */
let served = fetchPage();
document.addEventListener("swup:page:view", () => {
  served = fetchPage();
});

/** @param {string} problem */
function showProblem(problem) {
  document.getElementById("live")?.remove();
  if (!problem) return;
  const box = Object.assign(document.createElement("pre"), { id: "live", role: "alert" });
  box.textContent = `The book could not be built. Mend this and save again.\n\n${problem}`;
  box.style.cssText = `position: fixed; z-index: 9; inset: auto 1rem 1rem; overflow: auto; max-width: 60rem;
    max-height: 60vh; margin: 0 auto; padding: 1rem 1.25rem; border: 2px solid var(--madder, firebrick);
    border-radius: 12px; background: var(--card, Canvas); color: var(--ink, CanvasText);
    box-shadow: 0 8px 40px #0005; font: 0.875rem / 1.5 var(--mono, monospace); white-space: pre-wrap;
    overflow-wrap: anywhere`;
  document.body.append(box);
}

/** Everything that cannot be swapped in. @param {Document} page */
function frame(page) {
  const around = all(page, "script:not([data-build]), body > :not(#page), #page > :not(main)");
  const woken = all(page, "main > *").filter((part) => part.matches(WOKEN) || part.querySelector(WOKEN));
  return [...around, ...woken].map((part) => part.outerHTML).join("");
}

/** Parts that have not changed stay where they are. @param {Document} before @param {Document} after */
function swapProse(before, after) {
  const [main] = all(document, "main");
  const shown = all(document, "main > *");
  const written = all(before, "main > *").map((part) => part.outerHTML);
  const parts = all(after, "main > *").map((part) => {
    const index = written.indexOf(part.outerHTML);
    if (index < 0) return document.importNode(part, true);
    written[index] = "";
    return shown[index];
  });
  const folds = all(main, "details").map((fold) => fold.hasAttribute("open"));
  for (const part of shown) if (!parts.includes(part)) part.remove();
  for (const [index, part] of parts.entries()) {
    if (main.children[index] !== part) main.insertBefore(part, main.children[index] ?? null);
  }
  for (const [index, fold] of all(main, "details").entries()) fold.toggleAttribute("open", !!folds[index]);
  document.title = after.title;
}

/** @param {Document} after */
function swapStyle(after) {
  const [[old], [fresh]] = [document, after].map((page) => all(page, "link[rel=stylesheet]"));
  const names = [old, fresh].map((link) => link.getAttribute("href")?.split("/").at(-1));
  if (names[0] === names[1]) return;
  const link = document.importNode(fresh);
  link.onload = () => old.remove();
  old.before(link);
  all(document, "#page")[0].dataset.version = all(after, "#page")[0].dataset.version;
}

async function refresh() {
  const earlier = served;
  served = fetchPage();
  const [before, after] = await Promise.all([earlier, served]);
  const asServed = all(before, "main > *").length === all(document, "main > *").length;
  const presenting = new URLSearchParams(location.search).has("slide");
  if (!document.getElementById("page") || !asServed || presenting || frame(before) !== frame(after)) {
    return location.reload();
  }
  swapProse(before, after);
  swapStyle(after);
}

/** @type {EventSource | undefined} */
let news;

/** A browser allows a host only six connections, so a hidden tab gives its own up. */
function listen() {
  news?.close();
  if (document.hidden) return;
  news = new EventSource("/.live/news");
  news.onmessage = ({ data }) => {
    const told = JSON.parse(data);
    showProblem(told.problem);
    if (told.problem || told.build === build) return;
    build = told.build;
    refresh();
  };
}

document.addEventListener("visibilitychange", listen);
listen();
