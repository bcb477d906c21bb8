// Cuts prose into screenfuls. It counts characters and measures nothing, so a slide has one number on every screen.

import { segments } from "../lib/segments.js";

/** The most characters that read well on one slide. */
const SCREENFUL = 290;
/** What the gap between two blocks is worth, in characters. */
const GAP = 45;

/** @param {Element[]} blocks */
export const length = (blocks) =>
  blocks.reduce((sum, block) => sum + (block.textContent ?? "").length + GAP, -GAP);

/** @template {Element} T @param {T} element */
export function copy(element) {
  const twin = /** @type {T} */ (element.cloneNode(true));
  for (const part of [twin, ...twin.querySelectorAll("[id]")]) part.removeAttribute("id");
  for (const notes of twin.querySelectorAll(".speaker")) notes.remove();
  return twin;
}

/** Where a block may be cut: between items, or between sentences but never inside a link or a token.
 * @param {Element} block @returns {{node: Node, offset: number, before: number}[]} */
function seams(block) {
  const starts = segments(block.textContent ?? "", "sentence").map(({ index }) => index);
  let passed = 0;
  return [...block.childNodes].flatMap((node, offset) => {
    const [from, to] = [passed, passed + (node.textContent ?? "").length];
    passed = to;
    if (!block.matches("p")) return node instanceof Element ? [{ node: block, offset, before: from }] : [];
    const inside = starts.filter((start) => node instanceof Text && start > from && start <= to);
    return inside.map((start) => ({ node: /** @type {Node} */ (node), offset: start - from, before: start }));
  });
}

/** A copy of a block, in as few and as even pieces as will fit. @param {Element} block @returns {Element[]} */
export function pieces(block) {
  const [head, size] = [copy(block), length([block])];
  if (size <= SCREENFUL || !block.matches("p, ul, ol, blockquote")) return [head];
  const ideal = size / Math.ceil(size / SCREENFUL);
  const [seam] = seams(head)
    .filter(({ before }) => before > 20 && before < size - 20)
    .sort((a, b) => Math.abs(a.before - ideal) - Math.abs(b.before - ideal));
  if (!seam) return [head];
  const rest = new Range();
  rest.selectNodeContents(head);
  rest.setStart(seam.node, seam.offset);
  const tail = /** @type {Element} */ (head.cloneNode());
  tail.append(rest.extractContents());
  if (head instanceof HTMLOListElement)
    tail.setAttribute("start", String(head.start + head.childElementCount));
  return [head, ...pieces(tail)];
}

/** @param {Element} block */
const introduces = (block) => block.textContent?.trim().endsWith(":");

/** Whether a block belongs on the slide that has these. @param {Element[]} blocks @param {Element} next */
export function belongs(blocks, next) {
  const last = blocks[blocks.length - 1];
  if (next.matches("h3, h4")) return false;
  if (last.matches("h3, h4")) return true;
  const introduced = next.matches("blockquote") || introduces(last);
  if (introduces(next) && !introduced && length([...blocks, next]) > SCREENFUL / 2) return false;
  return length([...blocks, next]) <= SCREENFUL * (introduced ? 1.4 : 0.9);
}

/** Copies of these blocks, a slide's worth at a time. @param {Element[]} blocks */
export function screenfuls(blocks) {
  /** @type {Element[][]} */
  const groups = [];
  for (const piece of blocks.flatMap(pieces)) {
    const group = groups.at(-1);
    if (group && belongs(group, piece)) group.push(piece);
    else groups.push([piece]);
  }
  return groups;
}
