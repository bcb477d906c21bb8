// Computed CSS, said again in the SVG 1.1 attributes that every drawing program knows.

/** @typedef {Record<string, string | number>} Attributes */

export const XLINK = "http://www.w3.org/1999/xlink";

/** For programs that ignore embedded fonts. They are narrow, so that words do not run into each other. */
const STAND_INS = {
  serif: "'Times New Roman', 'Liberation Serif', serif",
  "sans-serif": "Arial, Helvetica, 'Liberation Sans', sans-serif",
  monospace: "Menlo, 'DejaVu Sans Mono', 'Courier New', monospace",
};

const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);
/** @type {Map<string, string>} */
const hexes = new Map();

/** @param {number} number */
export const rounded = (number) => Math.round(number * 100) / 100;

/** @param {string} name @param {Attributes} attributes @param {(Node | string)[]} children */
export function node(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    element.setAttribute(key, String(typeof value === "number" ? rounded(value) : value));
  }
  element.append(...children);
  return element;
}

/** A computed colour in any colour space. @param {string} css @returns {[hex: string, opacity: number]} */
function colour(css) {
  const alpha = css.match(/(?<=^rgba.*), ([\d.e-]+)\)$| \/ ([\d.e-]+)\)$/);
  const opaque = alpha ? css.replace(alpha[0], ")") : css;
  if (!hexes.has(opaque)) {
    Object.assign(pen, { fillStyle: opaque }).fillRect(0, 0, 1, 1);
    const channels = [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    hexes.set(opaque, `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`);
  }
  return [hexes.get(opaque) ?? "", Number(alpha?.[1] ?? alpha?.[2] ?? 1)];
}

/** @param {"fill" | "stroke"} name @param {string} css @returns {Attributes} */
export function paint(name, css, opacity = "1") {
  const pattern = css.match(/^url\(.*(#[\w-]+)/);
  const [value, alpha] = css === "none" ? [css, 1] : pattern ? [`url(${pattern[1]})`, 1] : colour(css);
  return { [name]: alpha ? value : "none", [`${name}-opacity`]: alpha ? alpha * Number(opacity) : 1 };
}

/** @param {CSSStyleDeclaration} style @returns {Attributes} */
export function font(style) {
  const families = style.fontFamily.replaceAll('"', "'").split(", ");
  const generic = /** @type {keyof typeof STAND_INS} */ (families.at(-1));
  return {
    "font-family": `${families[0]}, ${STAND_INS[generic] ?? generic}`,
    "font-size": Number.parseFloat(style.fontSize),
    "font-style": style.fontStyle,
    "font-weight": style.fontWeight,
    "letter-spacing": Number.parseFloat(style.letterSpacing) || 0,
  };
}

/** How far the baseline lies below the middle of a line. @param {CSSStyleDeclaration} style */
export function baseline(style) {
  pen.font = `100px ${style.fontFamily}`;
  // Firefox before 116 does not say, and gets Inter's.
  const { fontBoundingBoxAscent = 97, fontBoundingBoxDescent = 24 } = pen.measureText("");
  return ((fontBoundingBoxAscent - fontBoundingBoxDescent) / 200) * Number.parseFloat(style.fontSize);
}

/** A linear gradient, plain or repeating, that fills a box.
 * @param {string} css @param {DOMRect} box @param {string} id */
export function gradient(css, { x, y, width, height }, id) {
  const angle = (Number(css.match(/\((-?[\d.]+)deg/)?.[1] ?? 180) * Math.PI) / 180;
  const [across, down] = [Math.sin(angle), -Math.cos(angle)];
  const length = Math.abs(width * across) + Math.abs(height * down);
  const stops = [...css.matchAll(/(\w+\([^()]+\))((?: [\d.]+px)*)/g)].flatMap(([, css, places], i, all) =>
    (places.match(/[\d.]+/g) ?? [(length * i) / (all.length - 1)]).map((place) => ({
      css,
      place: Number(place),
    })),
  );
  const period = Math.max(...stops.map(({ place }) => place));
  const [x1, y1] = [x + (width - length * across) / 2, y + (height - length * down) / 2];
  const line = { x1, y1, x2: x1 + period * across, y2: y1 + period * down };
  const spreadMethod = css.startsWith("repeating") ? "repeat" : "pad";
  return node(
    "linearGradient",
    { id, gradientUnits: "userSpaceOnUse", spreadMethod, ...line },
    ...stops.map(({ css, place }) => {
      const [hex, opacity] = colour(css);
      return node("stop", { offset: place / period, "stop-color": hex, "stop-opacity": opacity });
    }),
  );
}
