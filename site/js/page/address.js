// The address: a link in it opens a figure, and it then follows the figure that the reader last touched.

import { updateHistoryRecord } from "swup";
import { fromQuery } from "../lib/dom.js";

/** @typedef {import("../figure/figure.js").Figure} Figure */

/** Safari allows only so many changes of address a second, so quick ones are merged. */
const PAUSE = 350;

/** @type {Figure | undefined} */
let followed;
let [timer, behind] = [0, false];

function write() {
  timer = behind ? window.setTimeout(write, PAUSE) : 0;
  flush();
}

/** Bring the address up to date at once. */
export function flush() {
  if (!behind || !followed) return;
  behind = false;
  const fragment = followed.publicFragment;
  updateHistoryRecord(location.pathname + location.search + (fragment && `#${fragment}`));
}

/** @param {Figure} figure */
export function changed(figure) {
  if (figure !== followed) return;
  behind = true;
  if (!timer) write();
}

/** @param {Figure | undefined} figure */
export function attach(figure) {
  if (figure !== followed) behind = false;
  followed = figure;
}

/** The figure whose state a fragment holds, if it holds one. @param {Figure[]} figures @param {string} hash */
export function linkIn(figures, hash) {
  const { figure: id = "", ...settings } = fromQuery(hash.slice(1));
  const figure = figures.find((figure) => figure.id === id);
  return figure && hash.includes("=") ? { figure, settings } : undefined;
}
