// The snippet that puts a figure in a frame on someone else's page.

import { all, make } from "../lib/dom.js";
import { embedLinkTo } from "./links.js";
import { offstage } from "./offstage.js";

/** The least and the most width, in pixels, at which a frame holds the wide arrangement. */
const WIDTHS = [660, 944];
/** Room for the credit, and for a line of notes. */
const SPARE = 80;

/** A height at which the figure needs no scrolling. @param {import("./snapshot.js").Snapshot} shot */
export function frameHeight({ copy }) {
  const parts = all(copy, "form > :is(.heading, .stage, .ask, .settings)").map((part) =>
    part.cloneNode(true),
  );
  const figure = make("figure", {}, make("form", {}, ...parts));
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
  const frame = make("iframe");
  const attributes = {
    src: embedLinkTo(shot, light),
    title: `${shot.title} · Glass Loom`,
    width: "100%",
    height,
    style: `max-width:${WIDTHS[1]}px;border:0`,
    loading: "lazy",
    ...(shot.copy.querySelector("[data-record]") && { allow: "microphone" }),
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, String(value));
  return frame.outerHTML;
}
