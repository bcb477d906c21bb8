// Fetches the files that glassloom/downloads.py wrote, checks them, and keeps the large ones.

import { createStore, delMany, get, keys, set } from "idb-keyval";
import { Problem } from "./problem.js";

export const ASSETS = new URL(".", import.meta.url);

const store = createStore(`glassloom ${ASSETS.pathname}`, "files");

/** Storage may be full or denied. The book then works without it. @param {() => Promise<any>} work */
export async function ifStorage(work) {
  try {
    return await work();
  } catch {
    return undefined;
  }
}

/** Unpacking makes gzip test its checksum, which must be the one the build saw.
 * @param {Download} download @param {Blob} packed */
async function unpack([file, size, crc], packed) {
  const ending = new DataView(await packed.slice(-8).arrayBuffer());
  if (packed.size !== size || ending.getUint32(0, true) !== crc) throw new Error(`${file} is damaged`);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {Download} download @param {RequestInit} options @param {(bytes: number) => void} onBytes */
async function fetchChecked(download, options, onBytes = () => {}) {
  let cause = "The connection failed";
  try {
    const response = await fetch(new URL(download[0], ASSETS), options);
    if (!response.ok || !response.body) {
      cause = `The server answered ${response.status}`;
      throw new Error(cause);
    }
    const chunks = [];
    const reader = response.body.getReader();
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      onBytes(read.value.length);
    }
    cause = "It arrived damaged, or a filter replaced it";
    const packed = new Blob(chunks);
    return { packed, content: await unpack(download, packed) };
  } catch {
    options.signal?.throwIfAborted();
    throw new Problem(`A download failed (${download[0]}). ${cause}.`, true);
  }
}

/** A small file of JSON, left to the browser's own cache. @param {Download} download */
export async function fetchData(download) {
  // The second try goes past that cache, which may be holding a bad copy.
  const { content } = await fetchChecked(download, {}).catch(() =>
    fetchChecked(download, { cache: "reload" }),
  );
  return JSON.parse(new TextDecoder().decode(content));
}

/** A large file, from storage if an earlier visit left it there.
 * @param {Download} download @param {AbortSignal} signal @param {(bytes: number) => void} onBytes
 * @returns {Promise<ArrayBuffer>} */
export async function fetchKept(download, signal, onBytes) {
  const [file, size] = download;
  const kept = await ifStorage(async () =>
    unpack(download, await get(file, store).then((b) => new Blob([b]))),
  );
  if (kept) {
    onBytes(size);
    return kept;
  }
  const { packed, content } = await fetchChecked(download, { signal, cache: "no-store" }, onBytes);
  await ifStorage(async () => set(file, await packed.arrayBuffer(), store));
  return content;
}

/** @returns {Promise<string[]>} */
export const keptFiles = async () => (await ifStorage(() => keys(store))) ?? [];

/** Free the space that files from earlier editions take. */
export async function forgetOldFiles() {
  const groups = [SITE.runtime, ...Object.values(SITE.models)];
  const current = groups.flatMap((group) => Object.values(group.files).map(([file]) => file));
  const old = (await keptFiles()).filter((file) => !current.includes(file));
  await ifStorage(() => delMany(old, store));
}

/** @param {number} bytes */
export const megabytes = (bytes) => `${Math.max(1, Math.round(bytes / 1e6))} MB`;
