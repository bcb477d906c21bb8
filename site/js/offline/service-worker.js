// Answers from the saved book, and moves it on to a new edition when the server has one.

import { published } from "../downloads/edition.js";
import { SavedBook } from "./saved-book.js";

/** @typedef {Event & {request: Request, clientId: string, resultingClientId: string,
 *   waitUntil: (work: Promise<unknown>) => void, respondWith: (response: Promise<Response>) => void}} FetchEvent */

/** How long a page waits, in milliseconds, to hear of a new edition, and then for it to be saved. */
const [FOR_NEWS, FOR_UPDATE] = [700, 3000];
/** The most bytes that an update fetches without asking. */
const UNASKED = 10e6;

const worker = /** @type {any} */ (self);
const root = new URL(worker.registration.scope);
const savedBook = new SavedBook(root);

/** The check under way. Pages share its wait, so a network that hangs delays only the first.
 * @type {ReturnType<typeof startCheck> | undefined} */
let check;
/** The server's edition, if the last check left it unsaved. It has a `size` if that was too large to try.
 * @type {{id: string, size?: number} | undefined} */
let unsaved;

/** @param {Promise<unknown>} work @param {number} time */
const atMost = (work, time) => Promise.race([work, new Promise((resolve) => setTimeout(resolve, time))]);

/** @param {import("../downloads/edition.js").Edition} edition */
async function renew(edition) {
  const { id } = edition;
  const size = await savedBook.costOf(edition);
  if (size > UNASKED) return { id, size };
  try {
    await savedBook.renew(edition);
  } catch {
    return { id };
  }
  for (const tab of await worker.clients.matchAll()) await tell(tab, { saved: true });
  return undefined;
}

/** @param {MessagePort | undefined} tab @param {{saved: boolean, size?: number}} news */
async function tell(tab, news) {
  if (!(await savedBook.isAuthors())) tab?.postMessage({ root: root.href, ...news });
}

/** A page that is still loading is told once it is there. @param {FetchEvent} event */
async function tellOfUnsaved({ resultingClientId, clientId }) {
  const tab = unsaved && (await worker.clients.get(resultingClientId || clientId));
  await tell(tab, { saved: false, size: unsaved?.size });
}

/** @param {import("../downloads/edition.js").Edition} known @param {boolean} loading whether a tab is starting afresh */
function startCheck(known, loading) {
  const news = published(root, known).catch(() => undefined);
  const done = news.then(async (edition) => {
    unsaved = edition && edition !== known ? await renew(edition).catch(() => undefined) : undefined;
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
  event.waitUntil(path === "offline/" ? done : done.then(() => tellOfUnsaved(event)));
  // While `serve` is running, its own pages refresh as the author writes.
  if ((await savedBook.isAuthors()) && (await answered)) return undefined;
  await ready;
  const { edition } = (await savedBook.saved()) ?? before;
  // Only an edition's own page knows its models and its manifest, so that is the one to update from.
  if (path === "offline/" && unsaved && unsaved.id !== edition.id) {
    const fetching = fetch(savedBook.addressOf(path), { cache: "no-store" });
    const fresh = /** @type {Response | undefined} */ (
      await atMost(
        fetching.catch(() => {}),
        FOR_UPDATE,
      )
    );
    if (fresh?.ok) return fresh;
  }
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
