// A link as a QR code.

import { encode } from "uqr";

/** What the largest QR code holds. A link is all ASCII, so these are bytes too. */
export const MOST_CHARACTERS = 2953;
/** Past this, the squares are too fine for most phones to read across a room. */
export const EASY_CHARACTERS = 520;

/** Black on white in any theme, which is what every scanner reads. @param {string} link */
export function qrCode(link) {
  const { size, data } = encode(link, { ecc: "L", boostEcc: true, border: 4 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return `<svg viewBox="0 0 ${size} ${size}" role="img" aria-label="QR code of the link" shape-rendering="crispEdges">
    <rect width="${size}" height="${size}" fill="#fff"/><path d="${squares.join("")}" fill="#000"/></svg>`;
}
