// A reader's picture or sound, decoded by the browser into what instruments/kit/media.py reads.

import { make } from "../lib/dom.js";
import { Problem } from "../lib/problem.js";

const SIDE = 224;
export const RATE = 16000;
const MOST_BYTES = 25e6;
const MOST_PIXELS = 50e6;
const FEWEST_SAMPLES = RATE / 10;

/** @param {ArrayBuffer} buffer */
const base64 = (buffer) =>
  btoa(Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join(""));

/** The middle square of a picture, upright and on white, as RGBA. @param {File} file */
async function readPicture(file) {
  const image = make("img", { src: URL.createObjectURL(file) });
  try {
    // Its size is known once it has loaded, before its pixels take any memory.
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
    const { naturalWidth: width, naturalHeight: height } = image;
    if (width * height > MOST_PIXELS) {
      throw new Problem(
        `“${file.name}” has ${Math.ceil((width * height) / 1e6)} megapixels, and the limit is ${MOST_PIXELS / 1e6}.`,
      );
    }
    const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(SIDE, SIDE).getContext("2d")
    );
    Object.assign(canvas, { fillStyle: "white", imageSmoothingQuality: "high" }).fillRect(0, 0, SIDE, SIDE);
    const scale = SIDE / Math.min(width, height);
    canvas.drawImage(
      image,
      (SIDE - width * scale) / 2,
      (SIDE - height * scale) / 2,
      width * scale,
      height * scale,
    );
    return `own:${base64(canvas.getImageData(0, 0, SIDE, SIDE).data.buffer)}`;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** A sound's length, and its start as 16-bit mono. @param {File} file @param {number} seconds */
async function readSound(file, seconds) {
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await file.arrayBuffer());
  if (sound.length < FEWEST_SAMPLES) throw new Problem(`“${file.name}” is shorter than a tenth of a second.`);
  const mixer = new OfflineAudioContext(1, Math.min(sound.length, seconds * RATE), RATE);
  const source = new AudioBufferSourceNode(mixer, { buffer: sound });
  source.connect(mixer.destination);
  source.start();
  const mono = (await mixer.startRendering()).getChannelData(0);
  const samples = Int16Array.from(mono, (sample) => 32767 * Math.max(-1, Math.min(1, sample)));
  return `own:${sound.duration.toFixed(2)}:${base64(samples.buffer)}`;
}

/** @param {Element} part any part of a media control */
export function controlOf(part) {
  const control = /** @type {HTMLElement} */ (part.closest(".media"));
  const { media, most } = control.dataset;
  return { media, most, select: /** @type {HTMLSelectElement} */ (control.querySelector("select")) };
}

/** @param {HTMLInputElement} input @returns {Promise<Settings>} */
export async function readFile(input) {
  const { media, most, select } = controlOf(input);
  const file = input.files?.[0];
  input.value = ""; // so that the same file can be chosen again
  if (!file) return {};
  if (file.size > MOST_BYTES) {
    throw new Problem(
      `“${file.name}” has ${Math.ceil(file.size / 1e6)} MB, and the limit is ${MOST_BYTES / 1e6} MB.`,
    );
  }
  try {
    return { [select.name]: await (media === "picture" ? readPicture(file) : readSound(file, Number(most))) };
  } catch (error) {
    throw error instanceof Problem
      ? error
      : new Problem(`“${file.name}” is not a ${media} that this browser can open.`);
  }
}
