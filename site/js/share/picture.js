// A figure as a picture that needs nothing from the site.

import { all, make, one } from "../lib/dom.js";
import { offstage } from "./offstage.js";
import { node, rounded, XLINK } from "./paint.js";
import { factList } from "./snapshot.js";
import { trace } from "./trace.js";

/** @typedef {import("./snapshot.js").Snapshot} Snapshot */

/** The largest canvas that an iPhone will fill. */
const MOST_PIXELS = 16e6;
/** Characters that a text may hold and XML may not. */
const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** What the picture shows, as a page would lay it out. @param {Snapshot} shot */
function sheetOf(shot) {
  const sheet = make("figure", { className: "sheet" });
  sheet.innerHTML = '<div class="heading"><strong></strong><span class="source">Glass Loom</span></div>';
  one(sheet, "strong").textContent = shot.title;
  const parts = [one(shot.copy, ".readout"), one(shot.copy, ".drawing"), one(document, ".patterns")];
  sheet.append(...parts.map((part) => part.cloneNode(true)), factList(shot));
  one(sheet, ".readout").removeAttribute("style");
  for (const unwanted of all(sheet, ".away, .player, button:not([aria-pressed=true])")) unwanted.remove();
  return sheet;
}

/** @param {CSSFontFaceRule} rule a face whose file is to be written into it */
async function embedded({ cssText, parentStyleSheet }) {
  const [source, file] = cssText.match(/url\("(.+?)"\)/) ?? [];
  const address = new URL(file ?? "", parentStyleSheet?.href ?? "");
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${file} did not load`);
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([await response.arrayBuffer()], { type: "font/woff2" }));
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }));
  // A picture is painted once, so it must wait for its fonts.
  return cssText.replace(source ?? "", `url("${reader.result}")`).replace(/font-display: \w+; ?/, "");
}

/** The site's faces that a picture uses, as CSS. @param {Element} picture */
async function fontsOf(picture) {
  const families = all(picture, "[font-family]")
    .map((part) => part.getAttribute("font-family"))
    .join();
  const faces = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSFontFaceRule)
    .filter(({ style }) => families.includes(style.getPropertyValue("font-family").replaceAll('"', "")));
  return (await Promise.all(faces.map(embedded))).join("\n");
}

/** Many programs blur a small image as they enlarge it, so what shows of a grid is enlarged for them.
 * @param {HTMLElement} grid marked by `trace` */
async function sharpen(grid) {
  const image = make("img", { src: grid.getAttributeNS(XLINK, "href") ?? "" });
  await image.decode();
  const shares = (grid.dataset.grid ?? "").split(" ").map(Number);
  /** Along one side: the first cell that shows, how many do, and the pixels for them all.
   * @param {"x" | "y"} start @param {"width" | "height"} side @param {number} from @param {number} share */
  function crop(start, side, from, share) {
    const cell = Number(grid.getAttribute(side)) / image[side];
    const [first, count] = [Math.round(from * image[side]), Math.max(1, Math.round(share * image[side]))];
    grid.setAttribute(start, String(rounded(Number(grid.getAttribute(start)) + first * cell)));
    grid.setAttribute(side, String(rounded(count * cell)));
    return [first, count, count * Math.ceil(2 * cell)];
  }
  const [left, columns, width] = crop("x", "width", shares[0], shares[2]);
  const [top, rows, height] = crop("y", "height", shares[1], shares[3]);
  const canvas = make("canvas", { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.imageSmoothingEnabled = false;
  pen.drawImage(image, left, top, columns, rows, 0, 0, width, height);
  grid.setAttributeNS(XLINK, "xlink:href", canvas.toDataURL());
  delete grid.dataset.grid;
}

/** @param {Snapshot} shot */
export async function svg(shot) {
  const picture = await offstage(sheetOf(shot), trace);
  await Promise.all(all(picture, "[data-grid]").map(sharpen));
  const description = [shot.sentence, ...shot.facts.map((fact) => fact.join(": "))].join("\n");
  picture.prepend(
    node("title", {}, shot.title),
    node("desc", {}, description),
    node("style", {}, await fontsOf(picture)),
  );
  const markup = new XMLSerializer().serializeToString(picture).replace(NOT_XML, "□");
  return new Blob(['<?xml version="1.0" encoding="UTF-8"?>\n', markup], { type: "image/svg+xml" });
}

/** @param {Snapshot} shot */
export async function png(shot) {
  const image = make("img", { src: URL.createObjectURL(await svg(shot)) });
  try {
    await image.decode();
    const scale = Math.min(2, Math.sqrt(MOST_PIXELS / (image.width * image.height)));
    const canvas = new OffscreenCanvas(Math.floor(image.width * scale), Math.floor(image.height * scale));
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    return await canvas.convertToBlob();
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
