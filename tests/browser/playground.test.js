// The playground, as `make playground` has left it.

import assert from "node:assert/strict";
import { after } from "node:test";
import { deflateSync } from "node:zlib";
import { serve } from "./browsers.js";
import { inEachBrowser, within } from "./tab.js";

/** @typedef {import("./tab.js").Tab} Tab */

const FILES = "target/playground";
const DIGITS = [..."1234567890"];
const IDLE = "main[aria-busy=false]";
const FIB = `int fib(int n) {
  if (n < 2) return n;
  return fib(n - 1) + fib(n - 2);
}
int main() { putint(fib(getint())); return 3; }`;

/** A link's program and a stored one, as the second release wrote them. They must keep opening. */
const RELEASED_LINK =
  "eJwdy0EKgzAQBdCrDH-lEBC7a3qOdtVNsEMIjWPITIoi3r3o_r0dxqvBYxjoy8XeksRoDkm6nnaqbK0KRbYk1vUPOuCQpLSz3OGQg8QWIsNDl1YnhsMnhczTKXTT7UT84wyP5XYNtadeoaScFQ5zWF-xVIUfx-MPmzIvMw";
const RELEASED_STORED =
  '{"text":"// kept\\nint main() { return getint(); }","input":"9","language":"source","dialect":"sysy","level":"o2","lastUse":"spills","maxVgprs":11}';
const CONTROLS = "[...document.querySelectorAll('#bar label > *, #input')].map((own) => own.value)";

const server = await serve(FILES);
after(server.close);

/** @type {(program: object, view?: string) => string} */
function linkTo(program, view = "code") {
  return `${server.url}#view=${view}&program=${deflateSync(JSON.stringify(program)).toString("base64url")}`;
}

/**
 * @param {Tab} tab
 * @param {object} [program]
 * @param {string} [view]
 */
async function open(tab, program, view) {
  await tab.load(program ? linkTo(program, view) : server.url);
  if (program) await tab.sees("#notice", "the link's program");
  await tab.sees("main > *, #problems li");
}

/** @type {(tab: Tab, text: string) => Promise<void>} */
async function retype(tab, text) {
  await tab.page.focus(".cm-content");
  await tab.press("Control+a");
  await tab.page.keyboard.type(text);
}

/** @type {(tab: Tab, label: string, choice: string) => Promise<unknown>} */
function choose(tab, label, choice) {
  return tab.page.select(`#bar select[aria-label='${label}']`, choice);
}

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
    // The file's text goes on the page, and nothing is downloaded.
    await tab.page.evaluate(`
      const create = URL.createObjectURL;
      URL.createObjectURL = (blob) => create((self.blob = blob));
      HTMLAnchorElement.prototype.click = async function () {
        document.body.append(html("pre", { id: "saved" }, [this.download, await blob.text()]));
      };
    `);
    await tab.click("#bar button", "Save assembly");
    await tab.sees("#saved", /^program.s\s+.amdgcn_target[^]*gcd:/);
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
  },

  async "shares program, input and options by a link, and loses nobody's text"(tab) {
    await open(
      tab,
      {
        text: `// 汉字\n${FIB}`,
        input: "9",
        level: "o2",
        dialect: "sysy",
        lastUse: "spills",
        maxVgprs: 11,
      },
      "graph",
    );
    await tab.click("#share");
    await tab.sees("#link");
    const link = await tab.evaluate("document.querySelector('#link').value");

    await tab.reset();
    await open(tab);
    await retype(tab, "int main() { return 7654; }");
    await tab.evaluate(`location.href = ${JSON.stringify(link)}`);
    await tab.sees(".cm-line", "// 汉字");
    await tab.sees(".cfg .node");
    assert.deepEqual(await tab.evaluate(CONTROLS), ["source", "sysy", "-O2", "spills", "11", "9"]);
    await tab.press("Control+z");
    await tab.has(".cm-line", ["int main() { return 7654; }"]);
    await tab.evaluate(`location.href = ${JSON.stringify(link.slice(0, -20))}`);
    await tab.sees("#notice", "The link is damaged");
    await tab.has(".cm-line", ["int main() { return 7654; }"]);
  },

  async "opens the link and the stored program of an earlier release"(tab) {
    const controls = ["source", "sysy", "-O2", "spills", "11", "9"];
    await tab.load(`${server.url}#view=code&program=${RELEASED_LINK}`);
    await tab.sees(".cm-line", "// kept");
    assert.deepEqual(await tab.evaluate(CONTROLS), controls);

    await tab.reset();
    await open(tab);
    await tab.evaluate("sessionStorage.clear()");
    await tab.evaluate(`localStorage.setItem("toyc.program", ${JSON.stringify(RELEASED_STORED)})`);
    await tab.load();
    await tab.sees(".cm-line", "// kept");
    assert.deepEqual(await tab.evaluate(CONTROLS), controls);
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

  async "reloads without a network, with the program"(tab) {
    const own = await serve(FILES);
    try {
      await tab.load(own.url);
      await tab.sees(".row");
      await tab.evaluate("navigator.serviceWorker.ready.then(() => 0)");
    } finally {
      own.close();
    }
    await retype(tab, "int main() { putint(7654); return 0; }");
    await tab.load();
    await tab.sees(within("IR", ".row"), "7654");
    await tab.click("#run");
    await tab.sees("#printed", "7654");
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
