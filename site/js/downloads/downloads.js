// Fetches the files that glassloom/downloads.py wrote, checks them, and keeps the large ones.

import { del, delMany, get, keys, set } from "idb-keyval";
import { hasFlag } from "../lib/dom.js";
import { Problem } from "../lib/problem.js";
import { ifStorage } from "../lib/storage.js";
import { hasAsset, published } from "./edition.js";
import { FailedDownload, fetchChecked, megabytes, storeFor, unpack, unpackData, WISHES } from "./files.js";
import { offerReload } from "./notice.js";

export const ASSETS = new URL(".", import.meta.url);
export const ROOT = new URL("..", ASSETS);

const store = storeFor(ASSETS);

const LIGHT = "glassloom light";
const asked = hasFlag("light");
if (asked) ifStorage(() => sessionStorage.setItem(LIGHT, "true"));

/** A link with ?light in it makes this tab ask before any download of Python or a model. */
export const isLight = () => asked || Boolean(ifStorage(() => sessionStorage.getItem(LIGHT)));

/** Python and each model, with the names of their files. */
const groups = () =>
  [{ title: "Python", files: SITE.runtime.files }, ...Object.values(SITE.models)].map(({ title, files }) => ({
    title,
    files: Object.values(files).map(([file]) => file),
  }));

/** The server's edition, when last asked. @type {Promise<import("./edition.js").Edition | undefined>} */
let latest = Promise.resolve(undefined);

/** If an asset is missing because the server has moved on to another edition, offer it, and say so.
 * @param {string} file */
async function outdated(file) {
  const deadline = AbortSignal.timeout(5000);
  latest = latest.then((known) => published(ROOT, known, deadline).catch(() => known));
  const now = await latest;
  if (!now || hasAsset(now, file)) return undefined;
  offerReload();
  return new Problem("The book has a new edition. Reload the page to go on. This figure keeps its settings.");
}

/** @param {string} title */
const notSaved = (title) =>
  new Problem(
    `${title} is not saved on this device, and there is no connection to fetch it. Connect, then try again.`,
    true,
  );

/** Refuse a download that could only fail. A browser that says it is offline may still reach a server on the same
 * computer, and a saved book opens with none. @param {string} title of what would be fetched */
export async function requireServer(title) {
  if (navigator.onLine && !navigator.serviceWorker?.controller) return;
  const options = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(1500) };
  await fetch(new URL("edition.json", ROOT), /** @type {RequestInit} */ (options)).catch((error) => {
    if (error instanceof TypeError) throw notSaved(title); // and not merely slow
  });
}

/** Throw a better reason for a failed download, if there is one.
 * @param {Download} download @param {unknown} error @returns {Promise<never>} */
async function explain([file], error) {
  if (!(error instanceof FailedDownload)) throw error;
  const title = groups().find(({ files }) => files.includes(file))?.title;
  if (title && !error.status) throw notSaved(title);
  // Some hosts answer 403 for a file that is gone, and some answer with a page of their own.
  throw (error.status && (await outdated(file))) || error;
}

/** A small file, left to the browser's own cache.
 * @template T @param {Download} download @param {(download: Download, body: Blob) => Promise<T>} read */
export async function fetchSmall(download, read) {
  /** @param {RequestCache} cache */
  const attempt = (cache) =>
    fetchChecked(new URL(download[0], ASSETS), { cache }, (body) => read(download, body));
  // The second try goes past that cache, which may be holding a bad copy.
  const { content } = await attempt("default")
    .catch(() => attempt("reload"))
    .catch((error) => explain(download, error));
  return content;
}

/** A small file of JSON. @param {Download} download */
export const fetchData = (download) => fetchSmall(download, unpackData);

/** A large file, from storage if an earlier visit left it there.
 * @param {Download} download @param {AbortSignal} signal @param {(bytes: number) => void} onBytes
 * @returns {Promise<ArrayBuffer>} */
export async function fetchKept(download, signal, onBytes) {
  const [file, size] = download;
  const check = (/** @type {Blob} */ packed) => unpack(download, packed);
  const stored = await ifStorage(() => get(file, store));
  const kept = stored && (await check(new Blob([stored])).catch(() => undefined));
  if (kept) {
    onBytes(size);
    return kept;
  }
  if (stored) await ifStorage(() => del(file, store)); // or a damaged copy would go on counting as saved
  const fetching = fetchChecked(new URL(file, ASSETS), { signal, cache: "no-store" }, check, onBytes);
  const { body, content } = await fetching.catch((error) => explain(download, error));
  await ifStorage(async () => set(file, await body.arrayBuffer(), store));
  return content;
}

export const keptFiles = async () => /** @type {string[]} */ ((await ifStorage(() => keys(store))) ?? []);

/** Free the space that files from other editions take. */
export async function forgetOldFiles() {
  const kept = await keptFiles();
  if (kept.includes(WISHES)) return; // a saved book may be of another edition, and tidies up after itself
  const current = groups().flatMap(({ files }) => files);
  const old = kept.filter((file) => !current.includes(file));
  await ifStorage(() => delMany(old, store));
}

export { megabytes };

/** Such as "3 of 20 MB". @param {number} done @param {number} size */
export const soFar = (done, size) => `${Math.floor(done / 1e6)} of ${megabytes(size)}`;
