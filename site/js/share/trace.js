// Redraws a laid-out figure as plain SVG. Its pictures keep their shapes, and its HTML becomes boxes and words.

import { segments } from "../lib/segments.js";
import { baseline, font, gradient, node, paint, rounded, XLINK } from "./paint.js";

/** @typedef {import("./paint.js").Attributes} Attributes */

const GEOMETRY =
  /^(d|[cdr]?[xy][12]?|r|width|height|points|transform|viewBox|preserveAspectRatio|pattern.+)$/;
const LINE = ["width", "dasharray", "dashoffset", "linecap", "linejoin"].map((name) => `stroke-${name}`);
const XML = "http://www.w3.org/XML/1998/namespace";

/** What a shape hands down to those inside it. @param {CSSStyleDeclaration} style @returns {Attributes} */
const looksOf = (style) => ({
  ...paint("fill", style.fill, style.fillOpacity),
  ...paint("stroke", style.stroke, style.strokeOpacity),
  ...Object.fromEntries(
    [...LINE, "text-anchor", "paint-order"].map((name) => [
      name,
      style.getPropertyValue(name).replaceAll("px", ""),
    ]),
  ),
  ...font(style),
});

/** The left, top, width and height of what shows of an image, as shares of it. An inner `svg` may crop it.
 * @param {SVGImageElement} image */
function partOnShow(image) {
  const frame = image.ownerSVGElement;
  const around = frame?.parentNode;
  if (!frame || !(around instanceof SVGGraphicsElement) || getComputedStyle(frame).overflow === "visible") {
    return [0, 0, 1, 1];
  }
  const { a, d, e, f } = around.getScreenCTM() ?? new DOMMatrix();
  const [x, y, width, height] = [frame.x, frame.y, frame.width, frame.height].map(
    (side) => side.baseVal.value,
  );
  const box = image.getBoundingClientRect();
  const [left, top] = [(a * x + e - box.x) / box.width, (d * y + f - box.y) / box.height];
  return [left, top, (a * width) / box.width, (d * height) / box.height];
}

/** @param {Node} source part of an SVG picture @param {Attributes} inherited @returns {(Node | string)[]} */
function shape(source, inherited) {
  if (!(source instanceof Element)) return source instanceof Text ? [source.data] : [];
  const style = getComputedStyle(source);
  if (style.display === "none" || style.visibility === "hidden" || style.opacity === "0") return [];
  const looks = looksOf(style);
  if (source.matches("rect, path") && looks.fill === "none" && looks.stroke === "none") return [];
  const own = Object.entries(looks).filter(([name, value]) => inherited[name] !== value);
  const geometry = [...source.attributes].filter(({ name }) => GEOMETRY.test(name));
  const attributes = Object.fromEntries([...geometry.map(({ name, value }) => [name, value]), ...own]);
  if (style.opacity !== "1") attributes.opacity = style.opacity;
  if (style.transform !== "none" && !attributes.transform && !source.matches("pattern")) {
    attributes.transform = style.transform;
  }
  if (source.matches("svg")) attributes.overflow = style.overflow;
  if (source.matches("pattern")) attributes.id = source.id;
  // Few programs know `dominant-baseline`.
  if (source.matches("text") && style.dominantBaseline === "central") attributes.dy = baseline(style);
  const copy = node(source.localName, attributes, ...[...source.childNodes].flatMap((c) => shape(c, looks)));
  if (source instanceof SVGImageElement) {
    copy.setAttributeNS(XLINK, "xlink:href", source.href.baseVal);
    if (style.imageRendering === "pixelated") copy.dataset.grid = partOnShow(source).join(" ");
  }
  return [copy];
}

/** @param {SVGSVGElement} source */
function picture(source) {
  const { a, d, e, f } = source.getScreenCTM() ?? new DOMMatrix();
  const transform = `translate(${rounded(e)} ${rounded(f)}) scale(${a.toFixed(4)} ${d.toFixed(4)})`;
  const looks = looksOf(getComputedStyle(source));
  return node("g", { transform, ...looks }, ...[...source.children].flatMap((child) => shape(child, looks)));
}

/** The lines that a text was broken into, each with its two ends and its middle height. @param {Text} text */
function linesOf(text) {
  /** @type {{words: string, left: number, right: number, y: number}[]} */
  const lines = [];
  const range = new Range();
  for (const { segment, index } of segments(text.data, "grapheme")) {
    range.setStart(text, index);
    range.setEnd(text, index + segment.length);
    const box = [...range.getClientRects()].find(({ width }) => width > 0);
    if (!box) continue;
    const [y, last] = [box.y + box.height / 2, lines.at(-1)];
    if (last && Math.abs(last.y - y) < box.height / 2) {
      last.words += segment;
      [last.left, last.right] = [Math.min(last.left, box.left), Math.max(last.right, box.right)];
    } else lines.push({ words: segment, left: box.left, right: box.right, y });
  }
  return lines;
}

/** Each line is held to its length, in case another font stands in.
 * @param {Text} text @param {CSSStyleDeclaration} style */
function writing(text, style) {
  const looks = { ...font(style), ...paint("fill", style.color) };
  const capitals = style.textTransform === "uppercase";
  return linesOf(text).map(({ words, left, right, y }) => {
    const place = {
      x: left,
      y: y + baseline(style),
      textLength: right - left,
      lengthAdjust: "spacingAndGlyphs",
    };
    return node("text", { ...place, ...looks }, capitals ? words.toUpperCase() : words);
  });
}

/** An element's background and border. @param {HTMLElement} element @param {CSSStyleDeclaration} style */
function boxes(element, style) {
  const edge = Number.parseFloat(style.borderLeftWidth);
  const shaded = style.backgroundImage.includes("linear-gradient");
  const fill = paint("fill", style.backgroundColor);
  if (fill.fill === "none" && !edge && !shaded) return [];
  const turn = Number.parseFloat(style.rotate);
  element.style.rotate = "none"; // to measure it upright
  return [...element.getClientRects()].flatMap((box) => {
    const [x, y, width, height] = [box.x + edge / 2, box.y + edge / 2, box.width - edge, box.height - edge];
    const rx = Math.min(Number.parseFloat(style.borderTopLeftRadius), width / 2, height / 2);
    const id = `shade-${Math.round(x)}-${Math.round(y)}`;
    const rect = node("rect", {
      ...{ x, y, width, height, rx },
      ...(shaded ? { fill: `url(#${id})` } : fill),
      ...(edge ? { ...paint("stroke", style.borderLeftColor), "stroke-width": edge } : {}),
      ...(turn ? { transform: `rotate(${turn} ${rounded(x + width / 2)} ${rounded(y + height / 2)})` } : {}),
    });
    return shaded ? [gradient(style.backgroundImage, box, id), rect] : [rect];
  });
}

/** @param {Element} element @returns {Element[]} */
function drawn(element) {
  const style = getComputedStyle(element);
  if (style.display === "none" || style.visibility === "hidden") return [];
  if (element instanceof SVGSVGElement) return [picture(element)];
  const inside = [...element.childNodes].flatMap((child) => {
    if (child instanceof Text) return writing(child, style);
    return child instanceof Element ? drawn(child) : [];
  });
  return [...boxes(/** @type {HTMLElement} */ (element), style), ...inside];
}

/** @param {HTMLElement} figure laid out on the page */
export function trace(figure) {
  const box = figure.getBoundingClientRect();
  const [width, height] = [Math.floor(box.width), Math.floor(box.height)];
  const content = node("g", { transform: `translate(${-box.x} ${-box.y})` }, ...drawn(figure));
  const style = "font-variant-ligatures:none";
  const whole = node(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", style },
    content,
  );
  for (const text of whole.querySelectorAll("text")) text.setAttributeNS(XML, "xml:space", "preserve");
  return whole;
}
