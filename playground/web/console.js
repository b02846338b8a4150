// Runs the program, and shows what it prints.

import { Compiler } from "./compiler.js";
import { wordsOf } from "./editor.js";

export class Console {
  /**
   * @param {import("./compiler.js").Build} build
   * @param {() => Program} current
   * @param {(program: Program, run: Execution) => void} onEnd
   */
  constructor(build, current, onEnd) {
    this.output = html("pre", { id: "printed" });
    this.ending = html("div", { id: "ending", role: "status" });
    this.runButton = button("Run", () => this.run(), { id: "run", title: "Ctrl+Enter" });
    this.stopButton = button("Stop", () => this.compiler.stop(), { id: "stop", disabled: "" });
    this.element = pane(
      "Output",
      [prose([this.output, this.ending])],
      [this.runButton, this.stopButton],
    );
    this.decoder = new TextDecoder();
    /** Counts the runs, so that one which another has replaced says nothing. */
    this.runs = 0;
    this.compiler = new Compiler(build, (bytes) =>
      this.output.append(this.decoder.decode(bytes, { stream: true })),
    );
    this.current = current;
    this.onEnd = onEnd;
  }

  clear() {
    this.runs += 1;
    this.compiler.stop();
    this.decoder = new TextDecoder();
    this.output.replaceChildren();
    this.ending.replaceChildren();
    this.element.classList.remove("stale");
    this.stopButton.disabled = true;
  }

  async run() {
    this.clear();
    const [program, number] = [this.current(), this.runs];
    this.ending.append(aside("Running…"));
    this.stopButton.disabled = false;
    const reply = await this.compiler.ask("run", program);
    if (number !== this.runs) return;

    if (document.activeElement === this.stopButton) this.runButton.focus();
    this.stopButton.disabled = true;
    const [run, error] = [
      reply?.contents?.run,
      reply?.diagnostics.find(({ severity }) => severity === "error"),
    ];
    if (run) {
      this.output.replaceChildren(outputOf(run), run.standardError);
      this.ending.replaceChildren(...endingOf(run), ...objectionOf(run));
      this.onEnd(program, run);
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

  /** What is shown is no longer of the program in the editor. */
  outdate() {
    this.element.classList.add("stale");
  }
}
