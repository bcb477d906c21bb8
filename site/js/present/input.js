// Turns keys, clickers and swipes into the names of the deck's commands.

import { all, hit } from "../lib/dom.js";

/** @type {Record<string, string>} */
const KEYS = {
  PageDown: "next",
  ArrowRight: "next",
  ArrowDown: "next",
  " ": "next",
  PageUp: "previous",
  ArrowLeft: "previous",
  ArrowUp: "previous",
  Home: "first",
  End: "last",
  Escape: "leave",
  c: "controls",
  e: "enlarge",
  f: "screen",
  g: "figure",
  h: "hide",
  m: "menu",
  n: "notes",
  s: "share",
  w: "window",
};

export const FIELDS = "input, textarea, select, [contenteditable]";
export const OVERLAYS = "dialog[open], .meaning:not([hidden])";
/** What the Share box holds, and its QR code shown large. */
const QR_CODES = "dialog[open] .qr, dialog[open].poster";
/** How far a finger must go, in pixels, to make a swipe. */
const SWIPE = 60;

/** @param {KeyboardEvent} event */
const isPlain = (event) =>
  !(event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey);

/** A clicker has no Escape, so its keys put a QR code away. Returns whether this one did.
 * @param {KeyboardEvent} event */
function closeCode(event) {
  const { key } = event;
  const clicks = key.startsWith("Page") || (key.startsWith("Arrow") && !hit(event, "[data-field]"));
  const boxes = clicks ? all(document, QR_CODES).map((code) => code.closest("dialog")) : [];
  for (const box of boxes.reverse()) box?.close();
  return boxes.length > 0;
}

/** Whether a key is meant for whatever has the focus. @param {KeyboardEvent} event */
function taken(event) {
  const { key } = event;
  if (document.querySelector(key === "Escape" ? OVERLAYS : "dialog[open]")) return true;
  if (hit(event, "[contenteditable]")) return true;
  // A clicker has only these two, and must work wherever the teacher last clicked.
  if (key === "PageDown" || key === "PageUp" || key === "Escape") return false;
  if (hit(event, FIELDS)) return true;
  if (key === " ") return Boolean(hit(event, "button, summary, svg [role]"));
  return key.length > 1 && Boolean(hit(event, "svg [role], .lectern [tabindex], .code-panel"));
}

/** @param {Document} page @param {(command: string) => void} run @param {AbortSignal} signal */
export function listenForKeys(page, run, signal) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const command = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
    if (!command || !isPlain(event)) return;
    if (closeCode(event)) return event.preventDefault();
    if (taken(event)) return;
    event.preventDefault();
    if (command === "leave" && hit(event, FIELDS)) run("focus");
    else run(event.key === " " && event.shiftKey ? "previous" : command);
  }
  page.addEventListener("keydown", press, { signal });
}

/** @param {HTMLElement} surface @param {(command: string) => void} run */
export function listenForSwipes(surface, run) {
  /** @type {PointerEvent | undefined} */
  let down;
  surface.addEventListener("pointerdown", (event) => {
    const free = event.isPrimary && event.pointerType !== "mouse" && !hit(event, `${FIELDS}, [role=slider]`);
    down = free ? event : undefined;
  });
  surface.addEventListener("pointerup", ({ clientX, clientY, pointerId }) => {
    if (pointerId !== down?.pointerId) return;
    const [across, along] = [clientX - down.clientX, clientY - down.clientY];
    if (Math.abs(across) > Math.max(SWIPE, 2 * Math.abs(along))) run(across < 0 ? "next" : "previous");
  });
}
