// Answers from the saved book, and moves it on to a new edition when the server has one.

import { published } from "../downloads/edition.js";
import { SavedBook } from "./saved-book.js";

/** @typedef {Event & {request: Request, waitUntil: (work: Promise<unknown>) => void,
 *   respondWith: (response: Promise<Response>) => void}} FetchEvent */

/** How long a page waits, in milliseconds, to hear of a new edition, and then for it to be saved. */
const [FOR_NEWS, FOR_UPDATE] = [700, 3000];
const GIVE_UP = 30_000;

const worker = /** @type {any} */ (self);
const root = new URL(worker.registration.scope);
const savedBook = new SavedBook(root);

/** The check under way. Pages share its wait, so a network that hangs delays only the first.
 * @type {ReturnType<typeof startCheck> | undefined} */
let check;
/** The last edition that could not be saved. The reader is told once. */
let failed = "";

/** @param {Promise<unknown>} work @param {number} time */
const atMost = (work, time) => Promise.race([work, new Promise((resolve) => setTimeout(resolve, time))]);

/** @param {import("../downloads/edition.js").Edition} edition */
async function renew(edition) {
  const saved = await savedBook.renew(edition).then(
    () => true,
    () => false,
  );
  if ((!saved && failed === edition.id) || (await savedBook.isAuthors())) return;
  failed = saved ? "" : edition.id;
  for (const tab of await worker.clients.matchAll()) tab.postMessage({ root: root.href, saved });
}

/** @param {import("../downloads/edition.js").Edition} known @param {boolean} loading whether a tab is starting afresh */
function startCheck(known, loading) {
  const news = published(root, known, AbortSignal.timeout(GIVE_UP)).catch(() => undefined);
  const done = news.then(async (edition) => {
    if (edition && edition !== known) await renew(edition).catch(() => {});
    check = undefined;
    // Another tab may still be showing an older edition.
    if (edition === known && loading && (await worker.clients.matchAll()).length <= 1)
      await savedBook.tidy(known);
  });
  const answered = atMost(news, FOR_NEWS);
  const ready = answered.then((now) => now && now !== known && atMost(done, FOR_UPDATE));
  return { answered, ready, done };
}

/** @param {FetchEvent} event @param {string} path from the root */
async function fromSavedBook(event, path) {
  if (path.startsWith("assets/")) return savedBook.match(savedBook.addressOf(path));
  const before = await savedBook.saved();
  if (!before) return undefined;
  if (`${path}/` in before.edition.book) {
    const address = new URL(event.request.url);
    address.pathname += "/";
    return Response.redirect(address);
  }
  if (!Object.hasOwn(before.edition.book, path)) return undefined;
  check ??= startCheck(before.edition, event.request.mode === "navigate");
  const { answered, ready, done } = check;
  event.waitUntil(done);
  // While `serve` is running, its own pages refresh as the author writes.
  if ((await savedBook.isAuthors()) && (await answered)) return undefined;
  await ready;
  const { edition } = (await savedBook.saved()) ?? before;
  return path in edition.book ? savedBook.match(savedBook.keyOf(edition, path)) : undefined;
}

/** @param {FetchEvent} event */
async function answer(event) {
  try {
    const path = new URL(event.request.url).pathname.slice(root.pathname.length);
    const response = await fromSavedBook(event, decodeURIComponent(path).replace(/(^|\/)index\.html$/, "$1"));
    if (response) return response;
  } catch {
    // Storage has failed, but the network may not have.
  }
  return fetch(event.request);
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (/** @type {FetchEvent} */ event) =>
  event.waitUntil(worker.clients.claim()),
);
worker.addEventListener("fetch", (/** @type {FetchEvent} */ event) => {
  const { url, method, cache, mode } = event.request;
  const wantsServer = cache === "no-store" && mode !== "navigate";
  if (method === "GET" && url.startsWith(root.href) && !wantsServer) event.respondWith(answer(event));
});
