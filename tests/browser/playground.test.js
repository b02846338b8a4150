// Editing, running and stepping in the playground.

import assert from "node:assert/strict";
import { catchDownloads, choose, open, retype, server } from "./playground.js";
import { inEachBrowser, within } from "./tab.js";

/** @typedef {import("./tab.js").Tab} Tab */

const DIGITS = [..."1234567890"];
const IDLE = "main[aria-busy=false]";
const FIB = `int fib(int n) {
  if (n < 2) return n;
  return fib(n - 1) + fib(n - 2);
}
int main() { putint(fib(getint())); return 3; }`;

/** Each key moves the debugger, and waits until it is there.
 * @type {(tab: Tab, ...keys: string[]) => Promise<void>} */
async function step(tab, ...keys) {
  for (const key of keys) {
    await tab.press(key);
    await tab.sees(IDLE);
  }
}

inEachBrowser("the playground", {
  async "follows each keystroke, and marks errors and warnings at their place"(tab) {
    await open(tab);
    await retype(tab, "int main() { /* \u{1f600} */ return 41 + lost; }");
    await tab.sees("#problems .error", "program.c:1:34: error");
    await tab.sees(".cm-lintRange-error", /^lost$/);
    // The other views go on with the last program that compiled.
    await tab.click("#tab-graph");
    await tab.sees(".cfg .node");
    await tab.click("#tab-code");
    await tab.click("#problems button");
    await tab.page.keyboard.type("7654; int ");
    await tab.sees(within("IR", ".row"), "7695");
    await retype(tab, "int main() { return 1 / 0; }");
    await tab.sees(".cm-lintRange-warning");
    await tab.has("#problems .error, .cm-lintRange-error, .broken", []);
    assert.deepEqual(
      tab.requests.filter((url) => !url.startsWith(server.url)),
      [],
    );
  },

  async "obeys each option, and follows the editor's line"(tab) {
    await open(tab, { text: FIB });
    await tab.click(".cm-line", "fib(n - 1)");
    await tab.sees(within("Assembly", ".row.lit"), "TH_LOAD_LU");
    await choose(tab, "Last use", "off");
    await tab.sees(within("Assembly", ".row.lit"), /offset:\d+ ; reload/);
    await choose(tab, "Level", "-O0");
    await tab.sees(within("IR", ".row.lit"), "load i32");
    await choose(tab, "Dialect", "sysy");
    await tab.click(".cm-line", "main");
    await tab.sees(within("IR", ".row.lit"), "@putint");
    await tab.click("#tab-registers");
    await tab.page.focus("[aria-label=Registers][type=number]");
    await tab.press("Control+a", "1", "2");
    await tab.sees(".axis text", "limit 12");

    await tab.click("#tab-graph");
    await tab.sees(".cfg .node.current", "putint");
    await tab.click(".cm-line", "fib(n - 1)");
    await tab.sees(".cfg .node.current", "fib(n - 1)");
    await choose(tab, "Language", "LLVM IR");
    await tab.sees("#problems .error", "program.ll:3:16");
  },

  async "computes on request what a view has not needed"(tab) {
    await open(tab);
    await tab.click(within("IR", ".keyword"), "phi");
    await tab.click("#status .link", "Why this phi?");
    await tab.sees("#status", "in the frontier of");
    await retype(tab, "int main() { int kept = 5; return kept; }");
    await tab.sees(within("IR", ".row"), "ret i32 5");
    await tab.page.select("[aria-label='Stage of the IR']", "after front end");
    await tab.sees(within("IR", ".row"), "alloca");
  },

  async "offers the assembly as a file"(tab) {
    await open(tab);
    await catchDownloads(tab);
    await tab.click("#bar button", "Save assembly");
    await tab.sees(".saved", /^program.s:\s+.amdgcn_target[^]*gcd:/);
  },

  async "runs every example without a complaint"(tab) {
    await open(tab);
    for (const title of (await tab.texts("[aria-label=Examples] option")).slice(1)) {
      await choose(tab, "Examples", title);
      await tab.click("#run");
      await tab.sees(
        "#ending",
        title.startsWith("Mistakes") ? "out of bounds" : /^Exit status \d+$/,
      );
      await tab.has("#problems .error", []);
    }
    await tab.has("#printed", ["55"]);
  },

  async "runs on its input, counts the lines, and links a fault"(tab) {
    await open(
      tab,
      { text: "int main() {\n  int n = getint();\n  putint(60 / n);\n  return n;\n}" },
      "run",
    );
    await tab.page.type("#input", "5");
    await tab.press("Control+Enter");
    await tab.sees("#ending", "Exit status 5");
    await tab.has("#printed", ["12"]);
    await tab.sees(within("Source", ".count"), "1×");
    await tab.press("Backspace", "0");
    await tab.sees("main", "has not been run");
    await tab.click("#run");
    await tab.sees("#ending", "division by zero");
    await tab.click("#ending .link", "program.c:3");
    await tab.has(".cm-line.picked", ["putint(60 / n);"]);
  },

  async "stays awake in an endless loop, and stops it"(tab) {
    await open(tab, { text: "int main() { putint(42); while (1) {} }" });
    await tab.click("#run");
    await tab.sees("#printed", "42");
    await retype(tab, "int main() { return 7654 % 256; }");
    await tab.sees(within("IR", ".row"), "ret i32 230");
    await tab.has("#ending", ["Running…"]);
    await tab.click("#stop");
    await tab.sees("#ending", "You have stopped it");
    await tab.has("#printed", ["42"]);
    await tab.click("#run");
    await tab.sees("#ending", "Exit status 230");
  },

  async "survives nesting that is too deep, with the text"(tab) {
    const depth = 9000;
    await open(tab, {
      text: `int main() { return\n${"(\n".repeat(depth)}1${"\n)".repeat(depth)}; }`,
    });
    await tab.sees("#problems .error", "nested too deeply");
    await tab.load();
    await tab.sees("#problems .error", "nested too deeply");
    await retype(tab, "int main() { return 7654; }");
    await tab.sees(within("IR", ".row"), "ret i32 7654");
  },

  async "steps forwards and back, as a slot is stored, read for the last time and dead"(tab) {
    await open(tab, { text: FIB, input: "2" }, "step");
    await tab.sees(".narration", "Step 0.");
    await tab.click(".cm-line", "fib(n - 1)");
    await tab.click(".controls button", "To the picked line");
    await tab.sees(".narration", "part of line 3");
    await tab.has("[data-register=v0] td.on", ["2"]);
    await step(tab, "ArrowRight");
    await tab.sees(".slot.fresh", /2\s+stored\s+%arg0 \(n\)/);

    const state = () => tab.texts(".narration, .slot, .wave, .row.current");
    const stored = await state();
    await step(tab, "n");
    await tab.has(".cm-line.picked", ["int fib(int n) {"]);
    await step(tab, "p", "t");
    const slot = async () => (await tab.texts(".slot")).find((text) => text.includes("(n)")) || "";
    for (let count = 0; count < 50 && (await slot()).includes("stored"); count++)
      await step(tab, "ArrowRight");
    assert.match(await slot(), /read for the last time/);
    await step(tab, "ArrowRight");
    assert.match(await slot(), /dead/);
    await step(tab, "ArrowLeft", "ArrowLeft");
    assert.match(await slot(), /stored/);

    await step(tab, "e");
    await tab.sees(".narration", "ended with status 3");
    await tab.has("#so-far", ["printed: 1"]);
    await step(tab, "s");
    await tab.click(".cm-line", "fib(n - 1)");
    await tab.click(".controls button", "To the picked line");
    await tab.sees(".narration", "part of line 3");
    await step(tab, "ArrowRight");
    assert.deepEqual(await state(), stored);
  },

  async "shows all 32 lanes and the mask"(tab) {
    const text =
      "int a[99];\nint main() {\nint n = getint();\nfor (int i = 0; i < n; i++)\na[i] = i * 1001;\nreturn a[7]; }";
    await open(tab, { text, input: "20", level: "o3" }, "step");
    await tab.sees(".wave");
    await tab.click(".cm-line", "1001");
    await tab.page.focus("main");
    await step(tab, "t");
    const mask = async () => (await tab.texts("[data-register=exec] td")).join("");
    const wanted = "1".repeat(20) + "0".repeat(12);
    for (let count = 0; count < 100 && (await mask()) !== wanted; count++)
      await step(tab, "ArrowRight");
    assert.equal(await mask(), wanted);
    await tab.sees(".wave tr", /\s0\s+1001\s+2002\s.*\s19019\s/);
    const masks = await tab.texts(".mask[data-register^=s]");
    assert(
      masks.some((row) => row.replace(/\s/g, "").endsWith(wanted)),
      `${masks}`,
    );
  },

  async "fades the lanes of the other arm, beside the instruction, in a small window too"(tab) {
    const text = `int a[32];\nint main() {\nint n = getint();\nfor (int i = 0; i < n; i++) {
      int x = i;\nif (i & 1)\nx = i * i;\na[i] = x; }\nreturn a[7]; }`;
    /** Whether each is wholly in the window, and in the part of its pane that is in view.
     * @param {string} selector */
    const isInView = (selector) =>
      tab.evaluate(`[...document.querySelectorAll("${selector}")].map((own) => {
        const { left, right, top, bottom } = own.getBoundingClientRect();
        return [left + 1, right - 1].every((x) => own.contains(document.elementFromPoint(x, (top + bottom) / 2)));
      })`);
    const place = () =>
      tab.evaluate("document.querySelector('.controls').getBoundingClientRect().toJSON()");
    await tab.page.setViewport({ width: 960, height: 640 });
    await open(tab, { text, input: "20", level: "o3" }, "step");
    await tab.sees(".wave");
    const first = await place();
    await tab.click(".cm-line", "i * i");
    await tab.click(".controls button", "To the picked line");
    await tab.sees(".narration", "part of line 7");
    const odd = Array.from({ length: 10 }, (_, index) => `${2 * index + 1}`);
    await tab.sees(".wave tr", /^i v\d+\s+0\s+1\s+2\s/);
    await tab.has(".wave tr:has(th[title$='(i)']) td.on", odd);
    assert.deepEqual(await isInView(".row.current .gutter, [data-register=kept] th"), [true, true]);
    assert.deepEqual(await place(), first);

    await tab.page.goto("about:blank");
    await tab.page.setViewport({ width: 1280, height: 720 });
    await open(tab, { text: FIB }, "step");
    await tab.page.type("#search", "v1, off, s32");
    await tab.sees(".row.found .last-use");
    assert.equal(await tab.evaluate("document.querySelector('.listing').scrollLeft"), 0);
    assert((await isInView(".row[aria-selected=true] .last-use"))[0]);
  },

  async "steps through the variables, into a header, and follows a pointer to the heap"(tab) {
    const files = [
      {
        name: "main.c",
        text: `#include <stdlib.h>\n#include "own.h"\nint total = 3;\nint main(void) {
          int *row = calloc(2, sizeof *row);\nadd(row + 1);\nreturn row[1] + getint(); }`,
      },
      { name: "own.h", text: "static void add(int *p) {\n*p += 4;\n}" },
    ];
    await open(tab, { files }, "step");
    await tab.page.select("[aria-label='What to watch']", "variables");
    await tab.sees("[data-name=row]", /int \*\s+\?/);
    await tab.has("[data-name=total] .value", ["3"]);
    await step(tab, "ArrowRight", "ArrowRight");
    await tab.sees(".narration", "Next is own.h:2");
    await tab.has(".cm-line.picked, #files [aria-current=true]", ["own.h", "*p += 4;"]);
    await tab.click("[data-name=p] .link", "→ block 1[1]");
    await tab.has(".pointed .value", ["{0, 0}"]);
    await step(tab, "ArrowRight");
    await tab.has(".variables .changed", ["{0, 4}"]);
    await step(tab, "e");
    await tab.sees(".narration", "It waits for input");

    await tab.click("#files .file", "own.h");
    await tab.click("#tab-code");
    await tab.click(".cm-line", "*p += 4");
    await tab.sees(within("IR", ".row.lit"), /own.h:2\s+%op\d+ = add/);
  },

  async "asks for the input that it waits for, and keeps the time between two lines"(tab) {
    const text = `#include <stdio.h>
#include <time.h>
int main(void) {
  printf("%ld: ", time(0));
  int sum = 0;
  for (int n; scanf("%d", &n) == 1;) printf("%d ", sum += n);
  return sum;
}`;
    await open(tab, { text });
    await tab.click("#run");
    await tab.sees("#ending", "It waits for input");
    const [start] = await tab.texts("#printed");
    await new Promise((resolve) => setTimeout(resolve, 1100));
    for (const [key, printed] of [
      ["4", "4"],
      ["5", "4 9"],
    ]) {
      await tab.press(key, "Enter");
      await tab.sees("#more");
      await tab.has("#printed", [`${start} ${printed}`]);
    }
    await tab.click("#ending button", "End the input");
    await tab.sees("#ending", "Exit status 9");
    assert.equal(await tab.evaluate("document.querySelector('#input').value"), "4\n5\n");
  },

  async "keeps standard error when it is stopped, and says that output was cut"(tab) {
    const text = `#include <stdio.h>
int main(void) { fputs("trouble", stderr); printf("%30000d", 1); for (;;); }`;
    await open(tab, { text });
    await tab.click("#run");
    await tab.sees("#printed", "the rest of the output is left out");
    await tab.click("#stop");
    await tab.sees("#ending", "You have stopped it");
    await tab.has(".standard-error", ["trouble"]);
  },

  async "reads IR with one click, says why the views are empty, and has at least 8 registers"(tab) {
    await open(tab, { text: "define i32 @main() {\n  ret i32 7654\n}" });
    await tab.load();
    await tab.sees("main", "until the errors");
    await tab.click("#problems .offer button");
    await tab.sees(within("IR", ".row"), "ret i32 7654");
    await tab.has("#files .file", ["program.ll"]);
    await tab.page.focus("[aria-label=Registers][type=number]");
    await tab.press("Control+a", "0", "Tab");
    assert.equal(await tab.evaluate("document.querySelector('#bar input').value"), "8");
  },

  async "keeps text as text, in a link too"(tab) {
    const markup = "</script><img src=x onerror=broken()>&amp;";
    const text = `// ${markup}\nint main() { for (int c; (c = getch()) > 0;) putch(c); return 1 /* ${markup} */ / getint(); }`;
    await open(
      tab,
      { text, input: markup, level: markup, maxVgprs: markup },
      `code&function=${markup}`,
    );
    await tab.click("#run");
    await tab.sees("#ending", markup);
    await tab.has("#printed", [markup]);
    for (const digit of DIGITS) {
      await step(tab, digit);
      assert.equal(
        (await tab.texts("body img:not(.cm-widgetBuffer), body script")).length,
        0,
        `view ${digit}`,
      );
    }
    await retype(tab, `#error ${markup}`);
    await tab.sees("#problems", markup);
  },

  async "works by the keyboard alone, and fits 1280 by 720 in both themes"(tab) {
    await open(tab);
    const first = await tab.background();
    await tab.tabTo("#theme");
    await tab.press("Enter");
    assert.notEqual(await tab.background(), first);
    await tab.tabTo(".cm-content");
    await tab.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown");
    await tab.sees(within("IR", ".row.lit"), "srem");
    await tab.tabTo("#run");
    await tab.press("Enter");
    await tab.sees("#printed", "21");
    await tab.tabTo("[role=tab]");
    for (const digit of DIGITS) {
      await step(tab, digit);
      assert(await tab.fits(), `view ${digit}`);
    }
    await step(tab, "ArrowRight");
    await tab.sees(".narration", "Step 1.");
  },
});
