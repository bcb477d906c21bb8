// A figure in a frame on someone else's page: the snippet for that page, and what changes inside the frame.

import { all, hit } from "../dom.js";
import { embedLinkTo } from "./links.js";
import { offstage } from "./offstage.js";

/** The least and the most width, in pixels, at which a frame holds the wide arrangement. */
const WIDTHS = [660, 944];
/** Room for the credit, and for a line of notes. */
const SPARE = 80;

/** A height at which the figure needs no scrolling. @param {import("./snapshot.js").Snapshot} shot */
export function frameHeight({ copy }) {
  const figure = document.createElement("figure");
  const form = figure.appendChild(document.createElement("form"));
  form.append(
    ...all(copy, "form > :is(.heading, .stage, .ask, .settings)").map((part) => part.cloneNode(true)),
  );
  /** @param {number} width */
  function heightAt(width) {
    figure.style.width = `${width}px`;
    return figure.offsetHeight;
  }
  figure.querySelector(".readout")?.removeAttribute("style");
  return offstage(figure, () => Math.ceil((Math.max(...WIDTHS.map(heightAt)) + SPARE) / 10) * 10);
}

/** @param {import("./snapshot.js").Snapshot} shot @param {boolean} light @param {number} height */
export function snippet(shot, light, height) {
  const frame = document.createElement("iframe");
  const attributes = {
    src: embedLinkTo(shot, light),
    title: `${shot.title} · Glass Loom`,
    width: "100%",
    height,
    style: `max-width:${WIDTHS[1]}px;border:0`,
    loading: "lazy",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, String(value));
  return frame.outerHTML;
}

/** Make links open outside the frame, and the credit lead to the state on show.
 * @param {import("../figure.js").Figure} figure */
export function liveInFrame(figure) {
  /** @param {Event} event */
  function aim(event) {
    const link = hit(event, "a[href]");
    if (!(link instanceof HTMLAnchorElement)) return;
    link.target = "_blank";
    if (link.matches(".credit [data-keeps-state]")) link.hash = figure.fragment;
    if (new URLSearchParams(location.search).has("light")) link.search = "light";
  }
  for (const type of ["click", "pointerdown"]) addEventListener(type, aim, { capture: true });
}
