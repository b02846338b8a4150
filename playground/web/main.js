// The playground: an editor and a console beside the report's views, which `views.js` defines.

import { Compiler, loadBuild } from "./compiler.js";
import { Console } from "./console.js";
import { Desk } from "./desk.js";
import { download } from "./disk.js";
import { EXAMPLES } from "./examples.js";
import { optionControls } from "./options.js";
import { packed, unpacked } from "./packing.js";
import { ProgramList } from "./program-list.js";
import { Shelf } from "./shelf.js";
import { stepView } from "./step-view.js";

class Playground {
  /**
   * @param {import("./compiler.js").Build} build
   * @param {Compiler} compiler
   * @param {Choices} choices
   */
  constructor(build, compiler, choices) {
    /** The one that the views show: the latest version of the open program that had no errors.
     * @type {Program | null} */
    this.shown = null;
    /** @type {{program: Program, run: Execution} | null} */
    this.latestRun = null;
    /** Counts the programs that have been opened, so that a reply about an earlier one is dropped. */
    this.openings = 0;
    this.notice = html("span", { id: "notice", role: "status" });
    this.input = html("textarea", { id: "input", "aria-label": "Input", spellcheck: "false" });
    this.inputEnds = html("input", { id: "input-ends", type: "checkbox" });
    this.build = build;
    this.compiler = compiler;
    this.choices = choices;
    this.shelf = new Shelf(choices, EXAMPLES[0]);
    this.list = new ProgramList(this.shelf, {
      onOpen: () => this.showOther(),
      say: (text) => this.notice.replaceChildren(text),
    });
    this.desk = new Desk({
      onChange: (files) => this.change({ files }),
      onLine: (file, own) => {
        const line = this.shown ? lineInFile(file, own) : pinnedLine();
        if (line !== pinnedLine()) pointAt(line);
      },
    });
    this.options = optionControls(choices, (changes) => this.change(changes));
    this.console = new Console(build, () => this.program, {
      onEnd: (program, run) => {
        this.latestRun = { program, run };
        if (program === this.shown) this.show(program, contents);
      },
      onInput: (changes) => {
        this.change(changes);
        this.showInput();
      },
    });
    this.examples = menu(
      "Examples",
      ["Examples", ...EXAMPLES.map(({ title }) => title)],
      0,
      (index) => {
        if (index) this.list.open(EXAMPLES[index - 1]);
        this.examples.selectedIndex = index;
      },
    );
    this.input.addEventListener("input", () => this.change({ input: this.input.value }));
    this.inputEnds.addEventListener("change", () =>
      this.change({ inputEnds: this.inputEnds.checked }),
    );
  }

  /** The one in the editor. A change makes a new object, so a late reply can tell that it is late. */
  get program() {
    return this.shelf.current.program;
  }

  /** @param {Partial<Program>} changes */
  change(changes) {
    this.list.change(changes);
    this.compile();
    this.console.outdate();
    this.notice.replaceChildren();
    this.examples.selectedIndex = 0;
  }

  showInput() {
    this.input.value = this.program.input;
    this.inputEnds.checked = this.program.inputEnds;
  }

  showProgram() {
    this.desk.show(this.program.files, 0);
    this.options.show(this.program);
    this.showInput();
    this.compile();
  }

  /** Of the program that was open, only the choice of view stays. */
  showOther() {
    advance({ function: null, line: null, moment: null, ...WITHIN_FUNCTION });
    pin(null, null);
    [this.shown, this.openings, this.examples.selectedIndex] = [null, this.openings + 1, 0];
    this.notice.replaceChildren();
    this.console.clear();
    this.showProgram();
    this.desk.showProblems([]);
  }

  async compile(parts = neededParts()) {
    const { program, openings } = this;
    const reply = await this.compiler.ask({ show: parts }, program);
    if (!reply || openings !== this.openings) return;
    if (reply.contents) this.show(program, reply.contents);
    if (program !== this.program) return;
    this.desk.showProblems(reply.diagnostics);
    document.body.classList.toggle("broken", !reply.contents && !!this.shown);
    if (reply.contents) return;
    if (!this.shown)
      showNoContents("The views stay empty until the errors below the editor are mended.");
    else if (lacks(parts)) this.fetchParts(parts);
  }

  /** While the text has errors, the views go on showing the last program that had none.
   * @param {Part[]} parts */
  async fetchParts(parts) {
    const { shown, compiler } = this;
    if (!shown || compiler.current) return void this.compile(parts);
    const reply = await compiler.ask({ show: parts }, shown);
    if (shown !== this.shown) return;
    if (reply?.contents) this.show(shown, reply.contents);
    else if (reply) this.desk.showProblems(reply.diagnostics);
  }

  /** @type {(program: Program, next: Contents) => void} */
  show(program, next) {
    // The view may have changed while the worker was busy.
    if (neededParts().some((part) => !next.parts.includes(part))) return void this.compile();
    this.shown = program;
    next.run = this.latestRun?.program === program ? this.latestRun.run : null;
    showContents(next);
  }

  /** Takes the program out of the address, so that a reload keeps later edits. */
  async openPlace() {
    const link = place.get("program");
    if (link !== null) {
      remember("program", null);
      writePlace();
      const wanted = await unpacked(link, this.choices).catch(() => null);
      const linked = [...place];
      if (wanted) this.list.open(wanted);
      linked.forEach(([name, value]) => remember(name, value));
      this.notice.replaceChildren(
        wanted
          ? "This is the link's program. Your own are in the list above."
          : "The link is damaged or cut short, so your own program stays.",
      );
    }
    showPlace();
  }

  async share() {
    const address = new URL(location.href);
    address.hash = `${new URLSearchParams([...place, ["program", await packed(this.shelf.current)]])}`;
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
    if (text) download({ name, text });
    else this.notice.replaceChildren("The program has errors, so there is nothing to save.");
  }

  mount() {
    const { desk, list } = this;
    const stepper = new Compiler(this.build);
    /** @param {Task} task */
    const ask = (task) => stepper.ask(task, this.shown || this.program);
    VIEWS.push({
      name: "step",
      title: "Step",
      show: (main) => stepView(main, ask, () => desk.editor.view.hasFocus),
    });
    host.hasEditor = true;
    host.howToRun = "Press Run, or Ctrl+Enter.";
    host.fetch = (parts) => this.fetchParts(parts);
    host.onPick = (line) =>
      line && contents ? desk.pick(...placeOfLine(line)) : desk.editor.pick(line);

    const bar = html("header", { id: "bar" }, [
      html("h1", {}, ["toyc"]),
      this.examples,
      html("label", {}, ["Language", desk.language]),
      ...this.options.elements,
      html("span", { class: "gap" }),
      button("Share", () => this.share(), { id: "share" }),
      button("Save IR", () => this.save("ir", "program.ll")),
      button("Save assembly", () => this.save("assembly", "program.s")),
      themeSwitch(),
    ]);
    const title =
      "If the input is complete, a program that reads on finds its end, and does not ask for more";
    const bench = html("div", { id: "bench" }, [
      html("section", { class: "pane" }, [
        list.element,
        list.warning,
        this.notice,
        ...desk.elements,
      ]),
      pane("Input", [this.input, html("label", { title }, [this.inputEnds, "complete"])]),
      this.console.element,
    ]);
    document.body.replaceChildren(bar, bench, viewFrame([], []));
    document.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.console.run();
    });
    onNewPlace(() => this.openPlace());
    this.showProgram();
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
