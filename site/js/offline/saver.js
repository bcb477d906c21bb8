// Saves the book and frees it again. A save goes on while the reader is in another chapter.

import { ROOT } from "../downloads/downloads.js";
import { published } from "../downloads/edition.js";
import { offerReload } from "../downloads/notice.js";
import { Problem } from "../lib/problem.js";
import { ifStorage } from "../lib/storage.js";
import { learnRedirect, register, registration } from "./registration.js";
import { SavedBook, sizeOf } from "./saved-book.js";

/** @typedef {import("../downloads/edition.js").Edition} Edition */
/** @typedef {import("./saved-book.js").Item} Item */

const STILL = "You can still read the book and run its figures while you are connected.";
const KEPT = "What arrived is kept, so Retry fetches only the rest.";
const WHY = {
  http: `This site's address starts with http, and browsers save a site only over https or from localhost. ${STILL} Python and the models stay on this device once a figure has used them.`,
  unable: `This browser cannot save a site, perhaps because the window is private. ${STILL}`,
  denied: `This browser does not let the book store anything. Allow site data for this address, or leave private browsing. ${STILL}`,
  full: `This device has no room for the rest. Choose fewer models or free some space, then retry. ${STILL}`,
};

const savedBook = new SavedBook(ROOT);

/** The files of one model, or else of the book and Python.
 * @param {Edition} edition @param {string} [model] */
export const filesOf = (edition, model) =>
  model ? (edition.models[model] ?? []).map(savedBook.large) : savedBook.items(edition, []);

/** @param {unknown} error */
function inWords(error) {
  if (error instanceof Problem) return `${error.message} ${KEPT}`;
  const { name } = /** @type {Error} */ (error);
  return name === "QuotaExceededError" ? WHY.full : WHY.denied;
}

/** Why this browser cannot save at all, if it cannot. @param {boolean} stores */
function whyBarred(stores) {
  if (!isSecureContext) return WHY.http;
  if (!stores) return WHY.denied;
  return "serviceWorker" in navigator ? "" : WHY.unable;
}

export class Saver {
  /** The newest edition known. @type {Edition | undefined} */
  edition;
  /** The save under way. @type {{stopper: AbortController, done: number, size: number} | undefined} */
  job;
  /** Why the last try failed. */
  failure = "";
  /** @type {string[]} */
  chosen = [];

  /** What the reader chose last time. */
  async recall() {
    if (!this.job) this.chosen = (await ifStorage(savedBook.wishes)) ?? [SITE.small];
    this.edition ??= (await ifStorage(savedBook.saved))?.edition;
  }

  /** With no network, the saved edition is the newest known. */
  async askServer() {
    this.edition = await published(ROOT, this.edition).catch(() => this.edition);
  }

  /** What is on the device, and what the reader's choice still needs. */
  async survey() {
    const stored = await ifStorage(() => savedBook.held());
    const held = stored ?? new Set();
    const saved = await ifStorage(savedBook.saved);
    const missing = (/** @type {Item[]} */ items) => sizeOf(items.filter(({ key }) => !held.has(key)));
    const serving = Boolean((await ifStorage(registration))?.active);
    const works = saved && serving && !missing(filesOf(saved.edition)) ? saved : undefined;
    const { edition, chosen } = this;
    const wanted = edition
      ? savedBook.items(edition, [...new Set([...(saved?.models ?? []), ...chosen])])
      : [];
    const begun = Boolean(await ifStorage(savedBook.wishes));
    return {
      barred: whyBarred(Boolean(stored)),
      held,
      missing,
      works,
      begun,
      size: sizeOf(wanted),
      left: missing(wanted),
    };
  }

  /** @param {() => void} onProgress */
  async save(onProgress) {
    const job = { stopper: new AbortController(), done: 0, size: 0 };
    const { signal } = job.stopper;
    [this.job, this.failure] = [job, ""];
    try {
      ifStorage(() => navigator.storage.persist()); // not awaited: Firefox asks the reader, who may not answer
      const edition = await published(ROOT, this.edition, signal);
      this.edition = edition;
      await register(signal);
      if (document.querySelector('script[src^="/.live/"]')) await savedBook.markAuthors();
      const { size, left, works } = await this.survey();
      Object.assign(job, { size, done: size - left });
      const smallFirst = this.chosen.toSorted(
        (a, b) => sizeOf(filesOf(edition, a)) - sizeOf(filesOf(edition, b)),
      );
      onProgress();
      await savedBook.save(edition, smallFirst, signal, (bytes) => {
        job.done = Math.min(size, job.done + bytes);
        onProgress();
      });
      learnRedirect();
      if (works && works.edition.id !== edition.id) offerReload();
    } catch (error) {
      if (!signal.aborted) this.failure = inWords(error);
    }
    this.job = undefined;
  }

  /** @param {string | undefined} model or everything */
  async free(model) {
    this.failure = "";
    try {
      if (model) {
        this.chosen = this.chosen.filter((name) => name !== model);
        if (this.edition) await savedBook.remove(this.edition, model);
      } else {
        await savedBook.empty();
        await (await registration())?.unregister();
      }
    } catch (error) {
      this.failure = inWords(error);
    }
  }
}
