// The saved book: pages and assets in the Cache API, Python and weights where downloads.js keeps them.
// No file is ever written over. One record names the edition in use, and changes only when that is whole.

import { clear, delMany, get, keys, promisifyRequest, set, update } from "idb-keyval";
import { largeFiles } from "../downloads/edition.js";
import { fetchChecked, storeFor, unpack, WISHES } from "../downloads/files.js";
import { requireGenuine } from "./genuine.js";

/** @typedef {import("../downloads/edition.js").Edition} Edition */
/** @typedef {{edition: Edition, models: string[]}} Saved */
/** @typedef {{key: string, address: URL, size: number, check: (body: Blob) => Promise<unknown>,
 *   keep: (body: Blob) => Promise<unknown>}} Item */

const SAVED = "saved";
/** Set if the book was saved from `glassloom serve`. */
const AUTHOR = "author";
const LANES = 4;

/** @param {Item[]} items */
export const sizeOf = (items) => items.reduce((sum, { size }) => sum + size, 0);

export class SavedBook {
  /** @param {URL} root */
  constructor(root) {
    this.root = root;
    this.assets = new URL("assets/", root);
    this.name = `glassloom ${root.pathname}`;
    this.store = storeFor(this.assets);
  }

  /** @returns {Promise<Saved | undefined>} */
  saved = async () => get(SAVED, this.store);

  /** @returns {Promise<string[] | undefined>} */
  wishes = async () => get(WISHES, this.store);

  isAuthors = async () => Boolean(await get(AUTHOR, this.store));

  markAuthors = async () => set(AUTHOR, true, this.store);

  /** Tabs and the service worker take turns to change the saved book. Plain HTTP has only the store.
   * @param {() => Promise<unknown>} work @param {AbortSignal} [signal] */
  inTurn = (work, signal) =>
    isSecureContext ? navigator.locks.request(this.name, { signal }, work) : work();

  /** @param {string} path from the root */
  addressOf = (path) => new URL(path.split("/").map(encodeURIComponent).join("/"), this.root).href;

  /** A page has a key for each of its versions. An asset's name is its version.
   * @param {Edition} edition @param {string} path */
  keyOf(edition, path) {
    const address = this.addressOf(path);
    return path.startsWith("assets/") ? address : `${address}?${edition.book[path][1]}`;
  }

  /** @param {string} key */
  match = (key) => caches.match(key, { cacheName: this.name });

  /** The keys of everything on the device. @returns {Promise<Set<IDBValidKey>>} */
  async held() {
    const cached = isSecureContext && (await caches.has(this.name));
    const requests = cached ? await (await caches.open(this.name)).keys() : [];
    return new Set([...requests.map(({ url }) => url), ...(await keys(this.store))]);
  }

  /** @param {Download} download @returns {Item} */
  large = (download) => ({
    key: download[0],
    address: new URL(download[0], this.assets),
    size: download[1],
    check: (body) => unpack(download, body),
    keep: async (body) => set(download[0], await body.arrayBuffer(), this.store),
  });

  /** The book, Python and these models. @param {Edition} edition @param {string[]} models @returns {Item[]} */
  items(edition, models) {
    const book = Object.entries(edition.book).map(([path, listed]) => {
      const key = this.keyOf(edition, path);
      const check = (/** @type {Blob} */ body) => requireGenuine(path, listed, body);
      const keep = async (/** @type {Blob} */ body) =>
        (await caches.open(this.name)).put(key, new Response(body));
      return { key, address: new URL(key), size: listed[0], check, keep };
    });
    return [...book, ...largeFiles(edition, models).map(this.large)];
  }

  /** Those not on the device. @param {Item[]} items */
  async missing(items) {
    const held = await this.held();
    return items.filter(({ key }) => !held.has(key));
  }

  /** After a failure, files on their way are let arrive.
   * @param {Item[]} items @param {AbortSignal | undefined} signal @param {(bytes: number) => void} onBytes */
  async fetchMissing(items, signal, onBytes) {
    const queue = await this.missing(items);
    /** @type {unknown[]} */
    const failures = [];
    /** @param {Item} item */
    const bring = async ({ key, address, size, check, keep }) => {
      // A figure may have fetched it since the save began.
      if (await this.store("readonly", (files) => promisifyRequest(files.count(key)))) return onBytes(size);
      await keep((await fetchChecked(address, { cache: "no-store", signal }, check, onBytes)).body);
    };
    const lane = async () => {
      for (let item = queue.shift(); item && !failures.length; item = queue.shift())
        await bring(item).catch((error) => failures.push(error));
    };
    await Promise.all(Array.from({ length: LANES }, lane));
    if (failures.length) throw failures[0];
  }

  /** Make `edition` the saved one, with every model saved so far. Then add `models`, one by one.
   * @param {Edition} edition @param {string[]} models @param {AbortSignal} [signal]
   * @param {(bytes: number) => void} onBytes */
  async fill(edition, models, signal, onBytes = () => {}) {
    const had = ((await this.saved())?.models ?? []).filter((name) => name in edition.models);
    const all = [...new Set([...had, ...models])];
    for (let count = had.length; count <= all.length; count++) {
      const some = all.slice(0, count);
      await this.fetchMissing(this.items(edition, some), signal, onBytes);
      await set(SAVED, { edition, models: some }, this.store);
    }
  }

  /** @param {Edition} edition @param {string[]} models @param {AbortSignal} signal
   * @param {(bytes: number) => void} onBytes */
  save(edition, models, signal, onBytes) {
    return this.inTurn(async () => {
      await set(WISHES, models, this.store);
      await this.fill(edition, models, signal, onBytes);
    }, signal);
  }

  /** The bytes that moving the saved book on to `edition` would fetch. @param {Edition} edition */
  costOf = async (edition) =>
    sizeOf(await this.missing(this.items(edition, (await this.saved())?.models ?? [])));

  /** Move a saved book on to `edition`. @param {Edition} edition */
  renew = (edition) => this.inTurn(async () => (await this.saved()) && this.fill(edition, []));

  /** Delete the files of other editions, if `edition` is the saved one. @param {Edition} edition */
  tidy(edition) {
    return this.inTurn(async () => {
      if ((await this.saved())?.edition.id !== edition.id) return;
      const items = this.items(edition, Object.keys(edition.models));
      const wanted = new Set([SAVED, WISHES, AUTHOR, ...items.map(({ key }) => key)]);
      const old = [...(await this.held())].map(String).filter((key) => !wanted.has(key));
      const cache = await caches.open(this.name);
      await Promise.all([delMany(old, this.store), ...old.map((key) => cache.delete(key))]);
    });
  }

  /** @param {Edition} edition @param {string} model */
  remove(edition, model) {
    return this.inTurn(async () => {
      const others = (names = /** @type {string[]} */ ([])) => names.filter((name) => name !== model);
      const saved = await this.saved();
      if (saved) await set(SAVED, { ...saved, models: others(saved.models) }, this.store);
      if (await this.wishes()) await update(WISHES, others, this.store);
      const files = [edition, saved?.edition]
        .flatMap((one) => one?.models[model] ?? [])
        .map(([file]) => file);
      await delMany(files, this.store);
    });
  }

  empty() {
    return this.inTurn(async () => {
      await clear(this.store);
      if (isSecureContext) await caches.delete(this.name);
    });
  }
}
