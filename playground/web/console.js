// Runs the program, shows what it prints, and asks for the input that it waits for.

import { Compiler } from "./compiler.js";
import { wordsOf } from "./editor.js";

export class Console {
  /**
   * @param {import("./compiler.js").Build} build
   * @param {() => Program} current
   * @param {{onEnd: (program: Program, run: Execution) => void, onInput: (changes: Partial<Program>) => void}} listeners
   */
  constructor(build, current, { onEnd, onInput }) {
    this.output = html("pre", { id: "printed" });
    this.ending = html("div", { id: "ending", role: "status" });
    this.runButton = button("Run", () => this.run(), { id: "run", title: "Ctrl+Enter" });
    this.stopButton = button("Stop", () => this.compiler.stop(), { id: "stop", disabled: "" });
    this.element = pane(
      "Output",
      [prose([this.output, this.ending])],
      [this.runButton, this.stopButton],
    );
    /** Counts the runs, so that one which another has replaced says nothing. */
    this.runs = 0;
    this.compiler = new Compiler(build, (printed) => this.print(printed));
    this.current = current;
    this.onEnd = onEnd;
    this.onInput = onInput;
  }

  /** @param {Printed} printed */
  print({ text, isError, isCut }) {
    this.output.append(isError ? html("span", { class: "standard-error" }, [text]) : text);
    const stream = isError ? "standard error" : "the output";
    if (isCut) this.output.append(html("i", {}, [`\n(the rest of ${stream} is left out)\n`]));
  }

  clear() {
    this.runs += 1;
    this.compiler.stop();
    this.output.replaceChildren();
    this.ending.replaceChildren();
    this.element.classList.remove("stale");
    this.stopButton.disabled = true;
  }

  /** @param {number} startTime in seconds */
  async run(startTime = Math.floor(Date.now() / 1000)) {
    this.clear();
    const [program, number] = [this.current(), this.runs];
    this.ending.append(aside("Running…"));
    this.stopButton.disabled = false;
    const reply = await this.compiler.ask("run", program, startTime);
    if (number !== this.runs) return;

    if (document.activeElement === this.stopButton) this.runButton.focus();
    this.stopButton.disabled = true;
    const [run, error] = [
      reply?.contents?.run,
      reply?.diagnostics.find(({ severity }) => severity === "error"),
    ];
    if (run) {
      const errors = [...this.output.querySelectorAll(".standard-error")];
      run.standardError = errors.map((part) => part.textContent).join("");
      this.onEnd(program, run);
      if (run.waitsForInput) this.askForInput(startTime);
      else this.ending.replaceChildren(...endingOf(run), ...objectionOf(run));
    } else if (error) {
      this.ending.replaceChildren(
        html("h3", {}, ["It cannot be run"]),
        html("pre", { class: "fault" }, [wordsOf(error)]),
      );
    } else {
      this.ending.replaceChildren(html("h3", {}, ["You have stopped it"]));
    }
    this.ending.scrollIntoView({ block: "nearest" });
  }

  /** The run is then repeated with more input. It starts at the same time, so it takes the same path.
   * @param {number} startTime */
  askForInput(startTime) {
    /** @param {Partial<Program>} changes */
    const goOn = (changes) => {
      this.onInput(changes);
      this.runButton.focus();
      this.run(startTime);
    };
    const line = html("input", {
      id: "more",
      "aria-label": "A line of input",
      placeholder: "Type a line, then Enter",
    });
    line.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      // The key would go on to press Run, and with Ctrl it would run the program anew.
      event.preventDefault();
      event.stopPropagation();
      goOn({ input: `${this.current().input.replace(/[^\n]$/, "$&\n")}${line.value}\n` });
    });
    this.ending.replaceChildren(
      html("h3", {}, ["It waits for input"]),
      html("div", { class: "asking" }, [
        line,
        button("End the input", () => goOn({ inputEnds: true })),
      ]),
    );
    line.focus();
  }

  /** What is shown is no longer of the program in the editor. */
  outdate() {
    this.element.classList.add("stale");
  }
}
