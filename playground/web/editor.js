// The editor: CodeMirror, with toyc's errors and warnings, and the line that the views have picked.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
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
export function wordsOf({ message, labels = [], notes }) {
  return [message, ...labels.map((label) => `line ${label.line}: ${label.message}`), ...notes].join(
    "\n",
  );
}

export class Editor {
  /**
   * @param {string} text
   * @param {{onEdit: (text: string) => void, onLine: (line: number) => void}} listeners
   */
  constructor(text, { onEdit, onLine }) {
    this.language = new Compartment();
    /** Whether a change comes from the page, and not from the user. */
    this.isReplacing = false;
    const listener = EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
      if (this.isReplacing) return;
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
    const extensions = [
      [lintGutter(), lineNumbers(), pickedLine, history(), bracketMatching(), indentOnInput()],
      [this.language.of([]), syntaxHighlighting(classHighlighter), keymap.of(keys), listener],
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
    ];
    this.view = new EditorView({ state: EditorState.create({ doc: text, extensions }) });
  }

  /** Undo brings the old text back.
   * @param {Program} program */
  show({ text, language }) {
    const { doc } = this.view.state;
    this.isReplacing = true;
    this.view.dispatch({
      annotations: isolateHistory.of("full"),
      effects: this.language.reconfigure(language === "ir" ? irLanguage : cppLanguage),
      ...(text !== doc.toString() && {
        changes: { from: 0, to: doc.length, insert: text },
        selection: { anchor: 0 },
        scrollIntoView: true,
      }),
    });
    this.isReplacing = false;
  }

  /** @param {number} line */
  pick(line) {
    const { doc } = this.view.state;
    const scrolls = line > 0 && line <= doc.lines && !this.view.hasFocus;
    const scroll = scrolls ? [EditorView.scrollIntoView(doc.line(line).from, { yMargin: 40 })] : [];
    this.view.dispatch({ effects: [pickLine.of(line), ...scroll] });
  }

  /** Where a problem is in the text, unless it is in a header or has no place.
   * @param {Problem} problem */
  rangeOf({ file, line, column, end_line, end_column }) {
    const { doc } = this.view.state;
    /** @type {(number?: number, characters?: number) => number} */
    const offset = (number = 1, characters = 1) => {
      const { from, text } = doc.line(Math.min(number, doc.lines));
      return from + [...text].slice(0, characters - 1).join("").length;
    };
    return line && file?.startsWith("program.")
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
