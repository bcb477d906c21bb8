// Which files make up the book that the server has now. glassloom/assets/offline.py is the other end.

import { fetchChecked, unpackData } from "./files.js";

/** `book` has the size and version of each page and asset, by its address from the root.
 * A .bin file's version is the CRC-32 of its content. Any other asset has its version in its name.
 * @typedef {{id: string, book: Record<string, [size: number, version: string | number]>, python: Download[],
 *   models: Record<string, Download[]>}} Edition */

/** @param {URL} root @param {Edition} [known] is not fetched again @param {AbortSignal} [signal]
 * @returns {Promise<Edition>} */
export async function published(root, known, signal) {
  /** @type {RequestInit} */
  const options = { cache: "no-store", signal };
  /** @type {(body: Blob) => Promise<Download>} */
  const read = async (body) => JSON.parse(await body.text()).manifest2.slice();
  const { content: manifest } = await fetchChecked(new URL("edition.json", root), options, read);
  const [id] = manifest;
  if (id === known?.id) return known;
  const address = new URL(`assets/${id}`, root);
  const { content } = await fetchChecked(address, options, (body) => unpackData(manifest, body));
  return { id, ...content };
}

/** The files that go in IndexedDB. @param {Edition} edition @param {string[]} models */
export const largeFiles = (edition, models = Object.keys(edition.models)) => [
  ...edition.python,
  ...models.flatMap((name) => edition.models[name] ?? []),
];

/** @param {Edition} edition @param {string} file a name under assets/ */
export const hasAsset = (edition, file) =>
  `assets/${file}` in edition.book || largeFiles(edition).some(([name]) => name === file);
