// Addresses of a figure. Its state, and so the reader's text, is only ever in the fragment.

import { ROOT } from "../downloads/downloads.js";

/** @typedef {import("./snapshot.js").Snapshot} Snapshot */

/** The figure on the page where it stands. @param {Snapshot} shot */
export function linkTo({ fragment, covered }, light = false) {
  const address = `${location.origin}${location.pathname}${light ? "?light" : ""}`;
  return `${address}#${fragment}${covered ? "&covered=true" : ""}`;
}

/** The figure with no page round it. @param {Snapshot} shot @param {boolean} light */
export const embedLinkTo = ({ address, fragment }, light) =>
  new URL(`${address}?embed${light ? "&light" : ""}#${fragment}`, ROOT).href;

export const isLocal = () => /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
