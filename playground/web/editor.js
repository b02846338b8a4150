// The editor: CodeMirror, with toyc's errors and warnings, and the line that the views have picked.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { cppLanguage } from "@codemirror/lang-cpp";
import {
  StreamLanguage,
  bracketMatching,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { isIr } from "./program.js";

const irLanguage = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^;.*/)) return "comment";
    if (stream.match(/^[%@][\w.$-]+/)) return "labelName";
    if (stream.match(/^(define|declare|phi|br|ret|call)\b/)) return "keyword";
    if (!stream.match(/^("[^"]*"|\w+)/)) stream.next();
    return null;
  },
});

/** @type {import("@codemirror/state").StateEffectType<number>} */
const pickLine = StateEffect.define();
const pickedLine = StateField.define({
  create: () => Decoration.none,
  update(old, { effects, changes, newDoc }) {
    const line = effects.find((effect) => effect.is(pickLine))?.value;
    if (line === undefined) return old.map(changes);
    if (line < 1 || line > newDoc.lines) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "picked" }).range(newDoc.line(line).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** The whole message, with its notes.
 * @param {Problem} problem */
export function wordsOf({ message, file, labels = [], notes }) {
  const others = labels.map(
    (label) => `${label.file === file ? "line " : `${label.file}:`}${label.line}: ${label.message}`,
  );
  return [message, ...others, ...notes].join("\n");
}

export class Editor {
  /** @param {{onEdit: (text: string) => void, onLine: (line: number) => void}} listeners */
  constructor({ onEdit, onLine }) {
    this.language = new Compartment();
    this.name = "";
    /** Each file has its own cursor and its own Undo, which so never brings another's text.
     * @type {WeakMap<ProgramFile, EditorState>} */
    this.states = new WeakMap();
    const listener = EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
      if (docChanged) onEdit(state.doc.toString());
      const { number } = state.doc.lineAt(state.selection.main.head);
      // The views answer by picking the line here, which an update in progress does not allow.
      if (selectionSet) queueMicrotask(() => onLine(number));
    });
    // Tab is left to the browser, so that the keyboard can leave the editor. Ctrl+Enter runs.
    const keys = [
      ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
      ...historyKeymap,
      ...searchKeymap,
      ...lintKeymap,
    ];
    this.extensions = [
      [lintGutter(), lineNumbers(), pickedLine, history(), bracketMatching(), indentOnInput()],
      [this.language.of([]), syntaxHighlighting(classHighlighter), keymap.of(keys), listener],
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
    ];
    this.view = new EditorView();
  }

  /** `left` is the file that was shown, as it is now.
   * @type {(file: ProgramFile, left?: ProgramFile) => void} */
  show(file, left) {
    const { view, extensions } = this;
    if (left) this.states.set(left, view.state);
    view.setState(this.states.get(file) || EditorState.create({ doc: file.text, extensions }));
    const language = this.language.reconfigure(isIr(file.name) ? irLanguage : cppLanguage);
    view.dispatch({ effects: [language, pickLine.of(0)], scrollIntoView: true });
    this.name = file.name;
  }

  /** @param {number} line */
  pick(line) {
    const { doc } = this.view.state;
    const scrolls = line > 0 && line <= doc.lines && !this.view.hasFocus;
    const scroll = scrolls ? [EditorView.scrollIntoView(doc.line(line).from, { yMargin: 40 })] : [];
    this.view.dispatch({ effects: [pickLine.of(line), ...scroll] });
  }

  /** Where a problem is in the text, unless it is in another file or has no place.
   * @param {Problem} problem */
  rangeOf({ file, line, column, end_line, end_column }) {
    const { doc } = this.view.state;
    /** @type {(number?: number, characters?: number) => number} */
    const offset = (number = 1, characters = 1) => {
      const { from, text } = doc.line(Math.min(number, doc.lines));
      return from + [...text].slice(0, characters - 1).join("").length;
    };
    return line && file === this.name
      ? { from: offset(line, column), to: offset(end_line, end_column) }
      : null;
  }

  /** @param {Problem[]} problems */
  mark(problems) {
    const diagnostics = problems.flatMap((problem) => {
      const range = this.rangeOf(problem);
      return range ? [{ ...range, severity: problem.severity, message: wordsOf(problem) }] : [];
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  /** @param {Problem} problem */
  visit(problem) {
    const range = this.rangeOf(problem);
    if (range) this.view.dispatch({ selection: { anchor: range.from }, scrollIntoView: true });
    this.view.focus();
  }
}
