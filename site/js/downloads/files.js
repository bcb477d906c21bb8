// Fetches a file and checks it. Pages and the service worker share this, so it knows no edition.

import { createStore } from "idb-keyval";
import { Problem } from "../lib/problem.js";

/** Where one book keeps Python and its weights. @param {URL} assets */
export const storeFor = (assets) => createStore(`glassloom ${assets.pathname}`, "files");

/** The key in that store of the models that the reader asked to save. It is there from the first Save. */
export const WISHES = "wishes";

/** @param {number} bytes */
export const megabytes = (bytes) => `${Math.max(1, Math.round(bytes / 1e6))} MB`;

/** How long, in milliseconds, a server may send nothing before a download gives up. */
export const SILENCE = 30_000;

/** @param {URL} address @param {string} cause */
const failed = (address, cause) =>
  `A download failed (${address.pathname.split("/").findLast(Boolean) ?? "/"}). ${cause}.`;

export class FailedDownload extends Problem {
  /** @param {URL} address @param {string} cause @param {number} status 0 if the server never answered */
  constructor(address, cause, status) {
    super(failed(address, cause), true);
    this.status = status;
  }
}

/** A host that labels a .bin file as gzip makes the browser unpack it. Packing it again gives its checksum.
 * @param {Blob} body */
async function asPacked(body) {
  const [first, second] = new Uint8Array(await body.slice(0, 2).arrayBuffer());
  if (first === 0x1f && second === 0x8b) return body;
  return new Response(body.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}

/** Unpacking makes gzip test the checksum of the content, which must be the one the build saw.
 * @param {Download} download @param {Blob} packed */
export async function unpack([file, , crc], packed) {
  const ending = new DataView(await packed.slice(-8).arrayBuffer());
  if (ending.getUint32(0, true) !== crc) throw new Error(`${file} is damaged`);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @template T @param {URL} address @param {RequestInit} options
 * @param {(body: Blob) => Promise<T>} check reads the file, and throws if it is not the right one
 * @param {(bytes: number) => void} onBytes */
export async function fetchChecked(address, options, check, onBytes = () => {}) {
  let [cause, status] = ["The connection failed", 0];
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  let timer = setTimeout(stop, SILENCE);
  options.signal?.addEventListener("abort", stop);
  try {
    options.signal?.throwIfAborted();
    const response = await fetch(address, { ...options, signal: stopper.signal });
    status = response.status;
    if (!response.ok || !response.body) {
      cause = `The server answered ${status}`;
      throw new Error(cause);
    }
    const chunks = [];
    const reader = response.body.getReader();
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      clearTimeout(timer);
      timer = setTimeout(stop, SILENCE);
      chunks.push(read.value);
      onBytes(read.value.length);
    }
    clearTimeout(timer);
    cause = "It arrived damaged, or a filter replaced it";
    const arrived = new Blob(chunks, { type: response.headers.get("Content-Type") ?? "" });
    const body = address.pathname.endsWith(".bin") ? await asPacked(arrived) : arrived;
    return { body, content: await check(body) };
  } catch {
    options.signal?.throwIfAborted();
    if (stopper.signal.aborted) throw new Problem(failed(address, "The server stopped answering"), true);
    throw new FailedDownload(address, cause, status);
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener("abort", stop);
  }
}

/** @param {Download} download @param {Blob} packed */
export const unpackData = async (download, packed) =>
  JSON.parse(new TextDecoder().decode(await unpack(download, packed)));
