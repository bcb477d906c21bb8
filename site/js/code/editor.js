// CodeMirror, showing one of several files. Each file keeps its own history.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { folded } from "./folds.js";

/** @param {string} colour @param {number} share */
const tint = (colour, share) => `color-mix(in srgb, var(--${colour}) ${share}%, transparent)`;

const LOOK = [
  EditorView.theme({
    "&": { height: "100%", background: "var(--card)", color: "var(--ink)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.55" },
    ".cm-content": { caretColor: "var(--ink)" },
    // A line that wraps hangs well to the right, so that it is not taken for a new one.
    ".cm-line": { paddingLeft: "calc(6ch + 6px)", textIndent: "-6ch" },
    ".cm-gutters": { border: "0", background: "var(--tray)", color: "var(--soft)" },
    ".cm-activeLine, .cm-activeLineGutter": { background: tint("gold", 16) },
    ".cm-lintRange-error": {
      background: tint("madder", 12),
      textDecoration: "underline wavy var(--madder)",
      textDecorationSkipInk: "none",
    },
    ".cm-tooltip": { border: "1px solid var(--edge)", background: "var(--card)", fontFamily: "var(--sans)" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.bool, tags.null], color: "var(--indigo)" },
      { tag: tags.function(tags.definition(tags.variableName)), color: "var(--indigo)", fontWeight: "600" },
      { tag: [tags.comment, tags.string], color: "var(--soft)" },
      { tag: tags.number, color: "var(--madder)" },
    ]),
  ),
];

/** Dictation can send line breaks as text. Left to itself, Chromium doubles one that ends a line. */
const DICTATION = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data?.includes("\n")) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

export class Editor {
  file = "";
  /** @type {Map<string, EditorState>} */
  states = new Map();

  /** @param {HTMLElement} host @param {(file: string) => string} read gives a file's text when it is first shown
   * @param {(file: string, text: string) => void} onChange @param {() => void} onRun */
  constructor(host, read, onChange, onRun) {
    this.read = read;
    const run = () => {
      onRun();
      return true;
    };
    // Tab is left alone, so that it moves on through the page.
    const keys = [{ key: "Mod-Enter", run }, { key: "Ctrl-Enter", run }, ...defaultKeymap, ...historyKeymap];
    this.extensions = [
      [pythonLanguage, indentUnit.of("    "), history(), bracketMatching(), keymap.of(keys), DICTATION],
      [LOOK, lineNumbers(), highlightActiveLine(), highlightActiveLineGutter(), EditorView.lineWrapping],
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) onChange(this.file, state.doc.toString());
      }),
    ];
    // In a shadow root CodeMirror adopts a style sheet, which the Content-Security-Policy allows.
    const root = host.attachShadow({ mode: "open" });
    this.view = new EditorView({ root, parent: root });
  }

  /** @param {string} file */
  open(file) {
    if (file === this.file) return;
    if (this.file) this.states.set(this.file, this.view.state);
    this.file = file;
    const named = EditorView.contentAttributes.of({ "aria-label": `The code of ${file}`, tabindex: "0" });
    const fresh = () => EditorState.create({ doc: this.read(file), extensions: [this.extensions, named] });
    this.view.setState(this.states.get(file) ?? folded(fresh(), file));
  }

  /** Read every file again. */
  reload() {
    const { file } = this;
    this.states.clear();
    this.file = "";
    this.open(file);
  }

  /** @param {number} number */
  line(number) {
    const { doc } = this.view.state;
    return doc.line(Math.max(1, Math.min(number, doc.lines)));
  }

  get lineNumber() {
    const { doc, selection } = this.view.state;
    return doc.lineAt(selection.main.head).number;
  }

  /** Put the caret at the end of a line. A function's first line goes to the top, and others to the middle.
   * @param {number} number */
  goTo(number) {
    const { from, to, text } = this.line(number);
    const { view } = this;
    view.dispatch({ selection: { anchor: to } });
    const y = /^\s*def /.test(text) ? "start" : "center";
    view.dispatch({ effects: EditorView.scrollIntoView(from, { y, yMargin: 6 }) });
  }

  /** @param {Fault} fault */
  blame({ file, line, error }) {
    this.open(file);
    const { from, to, text } = this.line(line);
    const start = from + Math.max(text.search(/\S/), 0);
    this.view.dispatch(
      setDiagnostics(this.view.state, [{ from: start, to, severity: "error", message: error }]),
    );
    this.goTo(line);
  }

  forgive() {
    this.view.dispatch(setDiagnostics(this.view.state, []));
    for (const [file, state] of this.states)
      this.states.set(file, state.update(setDiagnostics(state, [])).state);
  }
}
