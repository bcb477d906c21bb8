// The middle square of a picture, upright and on white.

import { make } from "../lib/dom.js";
import { Problem } from "../lib/problem.js";
import { decodeHeic, isHeic } from "./heic.js";

const MOST_MEGAPIXELS = 50;

/** A picture's size is known before its pixels take any memory.
 * @param {File} file @param {{width: number, height: number}} size */
function checkSize({ name }, { width, height }) {
  const megapixels = Math.round((width * height) / 1e6); // as a camera counts: its "50" may be 8160 × 6144
  if (megapixels <= MOST_MEGAPIXELS) return;
  throw new Problem(
    `“${name}” has ${megapixels} megapixels, and the limit is ${MOST_MEGAPIXELS}. Try a smaller copy, or a screenshot of it.`,
  );
}

/** @param {HTMLImageElement | ImageBitmap} image @param {number} side */
function middleSquare(image, side) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(side, side).getContext("2d")
  );
  Object.assign(pen, { fillStyle: "white", imageSmoothingQuality: "high" }).fillRect(0, 0, side, side);
  const scale = side / Math.min(image.width, image.height);
  const [width, height] = [image.width * scale, image.height * scale];
  pen.drawImage(image, (side - width) / 2, (side - height) / 2, width, height);
  return pen.getImageData(0, 0, side, side).data.buffer;
}

/** @param {File} file @param {number} side @returns {Promise<ArrayBuffer>} RGBA */
export async function readPicture(file, side) {
  const image = make("img", { src: URL.createObjectURL(file) });
  try {
    const { type } = await new Promise((end) => Object.assign(image, { onload: end, onerror: end }));
    if (type === "load") {
      checkSize(file, image);
      return middleSquare(image, side);
    }
  } finally {
    URL.revokeObjectURL(image.src);
  }
  if (!(await isHeic(file))) throw new Error("not a picture");
  const bitmap = await decodeHeic(file, (size) => checkSize(file, size));
  const square = middleSquare(bitmap, side);
  bitmap.close();
  return square;
}
