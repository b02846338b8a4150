// The playground: an editor and a console beside the report's views, which `views.js` defines.

import { Compiler, loadBuild } from "./compiler.js";
import { Console } from "./console.js";
import { Editor, wordsOf } from "./editor.js";
import { BLANK, EXAMPLES } from "./examples.js";
import { keep, kept, packed, unpacked } from "./keeping.js";
import { optionControls } from "./options.js";
import { stepView } from "./step-view.js";

/** The editor marks them all. */
const MAX_PROBLEMS_LISTED = 50;

class Playground {
  /**
   * @param {import("./compiler.js").Build} build
   * @param {Compiler} compiler
   * @param {Choices} choices
   */
  constructor(build, compiler, choices) {
    /** The one that the views show: the latest without errors.
     * @type {Program | null} */
    this.shown = null;
    /** @type {{program: Program, run: Execution} | null} */
    this.latestRun = null;
    this.problems = html("ul", { id: "problems", "aria-label": "Errors and warnings" });
    this.notice = html("span", { id: "notice", role: "status" });
    this.input = html("textarea", { id: "input", "aria-label": "Input", spellcheck: "false" });
    this.build = build;
    this.compiler = compiler;
    this.choices = choices;
    /** The one in the editor. A change makes a new object, so a late reply can tell that it is late. */
    this.program = kept(choices) || { ...BLANK, ...EXAMPLES[0][1] };
    this.editor = new Editor(this.program.text, {
      onEdit: (text) => this.change({ text }),
      onLine: (line) => this.shown && line !== pinnedLine() && pointAt(line),
    });
    this.options = optionControls(choices, (changes) => {
      this.change(changes);
      this.editor.show(this.program);
    });
    this.console = new Console(
      build,
      () => this.program,
      (program, run) => {
        this.latestRun = { program, run };
        if (program === this.shown) this.show(program, contents);
      },
    );
    this.examples = this.examplesMenu();
    this.input.addEventListener("input", () => this.change({ input: this.input.value }));
  }

  /** @param {Partial<Program>} changes */
  change(changes) {
    this.program = { ...this.program, ...changes };
    this.compile();
    this.console.outdate();
    if ("text" in changes) this.examples.selectedIndex = 0;
    const isKept = keep(this.program);
    this.notice.replaceChildren(
      isKept ? "" : "The browser does not keep this program, so a reload will lose it.",
    );
  }

  /** @param {Program} program */
  load(program) {
    this.change(program);
    this.console.clear();
    this.editor.show(program);
    this.options.show(program);
    this.input.value = program.input;
  }

  async compile(parts = neededParts()) {
    const { program } = this;
    const reply = await this.compiler.ask({ show: parts }, program);
    if (!reply) return;
    if (reply.contents) this.show(program, reply.contents);
    if (program !== this.program) return;
    this.showProblems(reply.diagnostics);
    document.body.classList.toggle("broken", !reply.contents);
    if (!reply.contents && this.shown && lacks(parts)) this.fetchParts(parts);
  }

  /** While the text has errors, the views go on showing the last program that had none.
   * @param {Part[]} parts */
  async fetchParts(parts) {
    const { shown, compiler } = this;
    if (!shown || compiler.current) return void this.compile(parts);
    const reply = await compiler.ask({ show: parts }, shown);
    if (reply?.contents) this.show(shown, reply.contents);
    else if (reply) this.showProblems(reply.diagnostics);
  }

  /** @type {(program: Program, next: Contents) => void} */
  show(program, next) {
    // The view may have changed while the worker was busy.
    if (neededParts().some((part) => !next.parts.includes(part))) return void this.compile();
    this.shown = program;
    next.run = this.latestRun?.program === program ? this.latestRun.run : null;
    showContents(next);
  }

  /** @param {Problem[]} problems */
  showProblems(problems) {
    this.editor.mark(problems);
    const items = problems.slice(0, MAX_PROBLEMS_LISTED).map((problem) => {
      const { severity, code, file, line, column } = problem;
      const place = line ? `${file}:${line}:${column}: ` : "";
      const text = `${place}${severity}${code ? `[${code}]` : ""}: ${wordsOf(problem)}`;
      return html("li", { class: severity }, [button(text, () => this.editor.visit(problem))]);
    });
    this.problems.replaceChildren(...items);
  }

  /** Takes the program out of the address, so that a reload keeps later edits. */
  async openPlace() {
    const link = place.get("program");
    if (link !== null) {
      remember("program", null);
      writePlace();
      try {
        const old = this.program;
        this.load(await unpacked(link, this.choices));
        if (old.text !== this.program.text)
          this.notice.append("This is the link's program. Undo in the editor brings yours back.");
      } catch {
        this.notice.replaceChildren("The link is damaged or cut short, so your own program stays.");
      }
    }
    showPlace();
  }

  async share() {
    const address = new URL(location.href);
    address.hash = `${new URLSearchParams([...place, ["program", await packed(this.program)]])}`;
    const field = html("input", {
      id: "link",
      readonly: "",
      "aria-label": "Link",
      value: address.href,
    });
    this.notice.replaceChildren(field);
    field.focus();
    field.select();
    // Without permission, or on a plain http address, the field is there to copy from.
    navigator.clipboard?.writeText(address.href).then(
      () => field.after("Copied."),
      () => {},
    );
  }

  /** @type {(task: "ir" | "assembly", name: string) => Promise<void>} */
  async save(task, name) {
    const compiler = new Compiler(this.build);
    const text = (await compiler.ask(task, this.program))?.text;
    compiler.worker?.terminate();
    if (!text)
      return this.notice.replaceChildren("The program has errors, so there is nothing to save.");
    const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  examplesMenu() {
    const titles = ["Examples", ...EXAMPLES.map(([title]) => title)];
    return menu("Examples", titles, 0, (index) => {
      if (!index) return;
      advance({ function: null, line: null, moment: null, ...WITHIN_FUNCTION });
      pin(null, null);
      this.load({ ...BLANK, ...EXAMPLES[index - 1][1] });
      this.examples.selectedIndex = index;
    });
  }

  mount() {
    const stepper = new Compiler(this.build);
    /** @param {Goal} step */
    const ask = (step) => stepper.ask({ step }, this.shown || this.program);
    VIEWS.push({
      name: "step",
      title: "Step",
      show: (main) => stepView(main, ask, () => this.editor.view.hasFocus),
    });
    host.hasEditor = true;
    host.howToRun = "Press Run, or Ctrl+Enter.";
    host.fetch = (parts) => this.fetchParts(parts);
    host.onPick = (line) => this.editor.pick(line);

    const bar = html("header", { id: "bar" }, [
      html("h1", {}, ["toyc"]),
      this.examples,
      ...this.options.elements,
      html("span", { class: "gap" }),
      button("Share", () => this.share(), { id: "share" }),
      button("Save IR", () => this.save("ir", "program.ll")),
      button("Save assembly", () => this.save("assembly", "program.s")),
      themeSwitch(),
    ]);
    const bench = html("div", { id: "bench" }, [
      html("section", { class: "pane" }, [this.notice, this.editor.view.dom, this.problems]),
      pane("Input", [this.input]),
      this.console.element,
    ]);
    document.body.replaceChildren(bar, bench, viewFrame([], []));
    document.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.console.run();
    });
    onNewPlace(() => this.openPlace());
    this.load(this.program);
    this.openPlace();
  }
}

async function start() {
  const build = await loadBuild();
  const compiler = new Compiler(build);
  new Playground(build, compiler, await compiler.choices()).mount();
  // Browsers allow this on https and on localhost. Elsewhere only a reload needs the network.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}

start().catch((error) => document.querySelector("#loading")?.append(` It has failed: ${error}`));
