// The open program's files: their tabs, the editor, and the errors and warnings below it.

import { Editor, wordsOf } from "./editor.js";
import { fileTabs } from "./file-tabs.js";
import { isIr, isUnit, stemOf } from "./program.js";

/** The editor marks them all. */
const MAX_PROBLEMS_LISTED = 50;
const LOOKS_LIKE_IR = /^\s*(define|declare) [^\n(]*@/m;
const LOOKS_LIKE_SOURCE = /^\s*#\s*include|\b(int|void) main\s*\(/m;

export class Desk {
  /**
   * @param {{onChange: (files: ProgramFile[]) => void, onLine: (file: string, line: number) => void}} listeners
   */
  constructor({ onChange, onLine }) {
    this.onChange = onChange;
    /** @type {ProgramFile[]} */
    this.files = [];
    /** The index of the one in the editor. */
    this.open = 0;
    /** @type {Problem[]} */
    this.problems = [];
    this.editor = new Editor({
      onEdit: (text) => onChange((this.files = this.filesWith({ text }))),
      onLine: (line) => onLine(this.editor.name, line),
    });
    this.tabs = html("div", { id: "files", role: "group", "aria-label": "Files" });
    this.list = html("ul", { id: "problems", "aria-label": "Errors and warnings" });
    this.language = menu("Language", ["source", "LLVM IR"], 0, (index) => this.readAs(index > 0));
    this.elements = [this.tabs, this.editor.view.dom, this.list];
  }

  /** @param {Partial<ProgramFile>} changes to the open one */
  filesWith(changes) {
    return this.files.map((file, index) => (index === this.open ? { ...file, ...changes } : file));
  }

  /** @type {(files: ProgramFile[], open: number) => void} */
  show(files, open) {
    const hadFocus = this.tabs.contains(document.activeElement);
    this.editor.show(files[open], this.files[this.open]);
    this.editor.mark(this.problems);
    [this.files, this.open] = [files, open];
    this.tabs.replaceChildren(...fileTabs(() => this.files, open, this.change.bind(this)));
    this.language.selectedIndex = Number(isIr(files[open].name));
    this.language.disabled = !isUnit(files[open].name);
    if (hadFocus) this.editor.view.focus();
  }

  /** @type {(files: ProgramFile[], open: number) => void} */
  change(files, open) {
    if (files !== this.files) this.onChange(files);
    this.show(files, open);
  }

  /** @param {string} [name] */
  turnTo(name) {
    const index = this.files.findIndex((file) => file.name === name);
    if (index >= 0 && index !== this.open) this.show(this.files, index);
  }

  /** As on the command line, a file's name tells its language.
   * @param {boolean} asIr */
  readAs(asIr) {
    const ending = asIr ? ".ll" : ".c";
    let stem = stemOf(this.files[this.open].name);
    while (this.files.some(({ name }) => name === stem + ending)) stem += "2";
    this.change(this.filesWith({ name: stem + ending }), this.open);
  }

  /** @type {(file: string, line: number) => void} */
  pick(file, line) {
    if (!this.editor.view.hasFocus) this.turnTo(file);
    this.editor.pick(file === this.editor.name ? line : 0);
  }

  /** @param {Problem[]} problems */
  showProblems(problems) {
    this.editor.mark((this.problems = problems));
    const items = problems.slice(0, MAX_PROBLEMS_LISTED).map((problem) => {
      const { severity, code, file, line, column } = problem;
      const place = line ? `${file}:${line}:${column}: ` : "";
      const text = `${place}${severity}${code ? `[${code}]` : ""}: ${wordsOf(problem)}`;
      const visit = () => {
        this.turnTo(file);
        this.editor.visit(problem);
      };
      return html("li", { class: severity }, [button(text, visit)]);
    });
    const hasErrors = problems.some(({ severity }) => severity === "error");
    this.list.replaceChildren(...(hasErrors ? this.offerOtherLanguage() : []), ...items);
  }

  offerOtherLanguage() {
    const { name, text } = this.files[this.open];
    const [other, looks] = isIr(name) ? ["source", LOOKS_LIKE_SOURCE] : ["LLVM IR", LOOKS_LIKE_IR];
    if (!isUnit(name) || !looks.test(text)) return [];
    const offer = `This looks like ${other}. Click here to read it as that.`;
    return [html("li", { class: "offer" }, [button(offer, () => this.readAs(!isIr(name)))])];
  }
}
