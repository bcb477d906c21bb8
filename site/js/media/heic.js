// HEIC, in which many phones save photos, and which only Safari opens. The decoder is fetched for the first one.

import { fetchSmall } from "../downloads/downloads.js";
import { unpack } from "../downloads/files.js";

/** By the brands in its first box, whatever it is called. @param {Blob} file */
export async function isHeic(file) {
  const opening = new TextDecoder("latin1").decode(await file.slice(4, 64).arrayBuffer());
  return /^ftyp.*(hei[cxms]|hev[cx])/s.test(opening);
}

/** In a worker, which keeps the page moving and whose memory goes with it.
 * @param {Blob} file @param {(size: {width: number, height: number}) => void} check throws to refuse it
 * @returns {Promise<ImageBitmap>} */
export async function decodeHeic(file, check) {
  const script = new Blob([await fetchSmall(SITE.heic, unpack)], { type: "text/javascript" });
  const address = URL.createObjectURL(script);
  const worker = new Worker(address, { type: "module" });
  /** @param {Blob | "pixels"} message */
  const ask = (message) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data ? resolve(data) : reject(new Error("damaged")));
      worker.onerror = reject;
      worker.postMessage(message);
    });
  try {
    check(await ask(file));
    return await ask("pixels");
  } finally {
    worker.terminate();
    URL.revokeObjectURL(address);
  }
}
