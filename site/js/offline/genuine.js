// Tells the book's own files from a filter's block page, before a save keeps them.
// A host may minify text or change its line ends, so only .bin files are held to a checksum.

import { unpack } from "../downloads/files.js";

const NOT_MARKUP = /^\s*[^\s<]/;
const HTML = /^\s*<(!doctype html|html|head|body)/i;

/** @param {string} path from the root @param {string | number} version @param {Blob} body */
async function isGenuine(path, version, body) {
  const text = await body.text();
  if (path === "" || path.endsWith("/")) return new RegExp(`data-stamp=["']?${version}`).test(text);
  if (path.endsWith(".js")) return body.type.includes("script") && NOT_MARKUP.test(text);
  if (path.endsWith(".css")) return body.type.startsWith("text/css") && NOT_MARKUP.test(text);
  if (path.endsWith(".woff2")) return text.startsWith("wOF2");
  return !(body.type.startsWith("text/html") || HTML.test(text));
}

/** @param {string} path @param {[size: number, version: string | number]} listed @param {Blob} body */
export async function requireGenuine(path, [size, version], body) {
  if (typeof version === "number") await unpack([path, size, version], body);
  else if (!(await isGenuine(path, version, body))) throw new Error(`${path} is not the book's own`);
}
