// A figure's control for a picture or a sound. The code in media/ is fetched when a reader first brings their own.

import { Problem } from "../lib/problem.js";

/** Samples a second, as instruments/model/spectrogram.py has them. */
export const RATE = 16000;

/** @param {Element} part any part of a media control */
export function controlOf(part) {
  const control = /** @type {HTMLElement} */ (part.closest(".media"));
  const { media, most } = /** @type {{media: "picture" | "sound", most: string}} */ (control.dataset);
  return { media, most, select: /** @type {HTMLSelectElement} */ (control.querySelector("select")) };
}

/** A browser remembers that a module failed, so only a reload tries again. */
const mediaCode = () =>
  import("../media/media.js").catch(() => {
    throw new Problem("That did not load. Check your connection, then reload the page.");
  });

/** @param {Element} part @param {File} file @returns {Promise<Settings>} */
export async function readFile(part, file) {
  const { media, most, select } = controlOf(part);
  return { [select.name]: await (await mediaCode()).asSetting(file, media, Number(most)) };
}

/** @param {import("./figure.js").Figure} figure @param {HTMLInputElement} input */
export function takeFile(figure, input) {
  const file = input.files?.[0];
  input.value = ""; // so that the same file can be chosen again
  if (file) figure.bring(input, file);
}

/** @param {import("./figure.js").Figure} figure @param {HTMLElement} button */
export async function recordSound(figure, button) {
  const file = await (await mediaCode()).record(button);
  if (file) figure.bring(button, file);
}
