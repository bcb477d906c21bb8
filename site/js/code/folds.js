// A file opens with its imports and its drawing folded away, so that the core is what a reader meets.

import { pythonLanguage } from "@codemirror/lang-python";
import { codeFolding, foldEffect, foldedRanges, unfoldEffect } from "@codemirror/language";
import { EditorState, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { make } from "../lib/dom.js";

/** One at the top level of a file.
 * @typedef {{ kind: string, from: number, to: number, defines: string, calls: string[] }} Statement */
/** @typedef {{ from: number, to: number, words: string }} Fold */

/** @param {string} text @returns {Statement[]} */
function statements(text) {
  /** @param {{ from: number, to: number }} node */
  const spelling = ({ from, to }) => text.slice(from, to);
  const found = [];
  for (let node = pythonLanguage.parser.parse(text).topNode.firstChild; node; node = node.nextSibling) {
    const definition = node.name === "DecoratedStatement" ? node.lastChild : node;
    const name = definition?.name.endsWith("Definition") ? definition.getChild("VariableName") : null;
    /** @type {string[]} */
    const calls = [];
    node.cursor().iterate((inner) => {
      const callee = inner.name === "CallExpression" && inner.node.firstChild;
      if (callee) calls.push(spelling(callee));
    });
    found.push({ kind: node.name, from: node.from, to: node.to, defines: name ? spelling(name) : "", calls });
  }
  return found;
}

/** The imports that a file starts with. @param {Statement[]} all */
function imports(all) {
  const first = all.findIndex(({ kind }) => kind === "ImportStatement");
  const after = all.findIndex(({ kind }, index) => index > first && kind !== "ImportStatement");
  return first < 0 ? [] : all.slice(first, after < 0 ? undefined : after);
}

/** All that lies below the core and whatever it calls, if `draw` is among it.
 * @param {Statement[]} all @param {string} core */
function drawing(all, core) {
  const needed = new Set([core]);
  let last = -1;
  for (const name of needed) {
    for (const [index, { defines, calls }] of all.entries()) {
      if (defines !== name) continue;
      last = Math.max(last, index);
      for (const called of calls) needed.add(called);
    }
  }
  const below = all.slice(last + 1);
  return last >= 0 && below.some(({ defines }) => defines === "draw") ? below : [];
}

/** Each is of whole lines. @param {EditorState} state @param {string} file @returns {Fold[]} */
function foldsOf({ doc }, file) {
  const all = statements(doc.toString());
  const parts = { "the imports": imports(all), "the drawing": drawing(all, file.replace(/\.py$/, "")) };
  return Object.entries(parts)
    .filter(([, part]) => part.length)
    .map(([name, part]) => ({
      from: doc.lineAt(part[0].from).from,
      to: doc.lineAt(part[part.length - 1].to - 1).to,
      words: `Show ${name}`,
    }));
}

/** Nothing is typed, selected or blamed out of sight. This is also how the keyboard opens a fold. */
const openWhenReached = EditorState.transactionExtender.of(({ selection, startState, changes }) => {
  if (!selection) return null;
  /** @type {StateEffect<unknown>[]} */
  const effects = [];
  foldedRanges(startState)
    .map(changes)
    .between(selection.main.from, selection.main.to, (from, to) => {
      effects.push(unfoldEffect.of({ from, to }));
    });
  return { effects };
});

const LOOK = EditorView.theme({
  ".cm-folded": {
    padding: "0.2em 0.7em",
    border: "1px solid var(--edge)",
    borderRadius: "5px",
    background: "var(--tray)",
    color: "var(--ink)",
    fontFamily: "var(--sans)",
    cursor: "pointer",
  },
});

/** @param {EditorState} state of a file that has just been read @param {string} file */
export function folded(state, file) {
  const folds = foldsOf(state, file);
  const folding = codeFolding({
    preparePlaceholder: (_, { from }) => folds.find((fold) => fold.from === from)?.words,
    placeholderDOM: (_, onclick, words) => make("span", { className: "cm-folded", onclick }, `▸ ${words}`),
  });
  const setUp = StateEffect.appendConfig.of([folding, openWhenReached, LOOK]);
  return state.update({ effects: [setUp, ...folds.map((fold) => foldEffect.of(fold))] }).state;
}
