// The page of `toyc report`.

import assert from "node:assert/strict";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { folder, toyc, write } from "./native.js";
import { inEachBrowser, within } from "./tab.js";

/** @typedef {import("./tab.js").Tab} Tab */

const COLLATZ = fs.readFileSync("testcases/tutorial/collatz.c", "utf8");
const PANES = ["Source", "IR", "MIR", "Assembly"];
const DIGITS = [..."123456789"];
const SELECTED_TAB = "[role=tab][aria-selected=true]";
const DEAD_LINE = `int main() {
  int n = getint(), sum = 0;
  int unused = n * 99;
  while (n > 0) { sum = sum + getint(); n = n - 1; }
  return sum;
}`;
const LONG = `int first() { return 1; }
int main() {
int a = getint(), b = 1;
${Array.from({ length: 500 }, (_, n) => `if (a % 7 < ${n % 7})\n  a = a + b * ${n};\nelse b = b - a;\n`).join("")}return a + b;
}`;

/** The pages that have been made, by their source and options. */
const pages = new Map();

/** @param {Tab} tab */
async function open(
  tab,
  source = COLLATZ,
  options = "--max-vgprs=8 --input=-",
  input = "6",
  name = "a.c",
) {
  const key = source + options;
  if (!pages.has(key)) {
    const page = `${folder}/${pages.size}.html`;
    write(name, source);
    const { status, stderr } = await toyc(
      ["report", ...options.split(" "), name, "-o", page],
      input,
    );
    assert.equal(status, 0, stderr);
    pages.set(key, pathToFileURL(page).href);
  }
  await tab.load(pages.get(key));
}

inEachBrowser("the report", {
  async "is tested by a tab that hears errors, and itself requests nothing"(tab) {
    await open(tab);
    for (const digit of DIGITS) await tab.press(digit);
    assert.deepEqual(
      tab.requests.filter((url) => !/^file:.*\.html(#.*)?$/.test(url)),
      [],
    );
    assert.deepEqual(tab.complaints, []);
    await tab.load(pathToFileURL(write("bad.html", "<script>missing()</script>")).href);
    await tab.evaluate("0");
    assert.match(`${tab.complaints.splice(0)}`, /missing is not defined/);
  },

  async "shows none of toyc's steps for a pass that a command has replaced"(tab) {
    await open(tab, DEAD_LINE, "--replace-pass=mem2reg=cat");
    await tab.press("5");
    await tab.sees("main", "A command has replaced Mem2Reg");
  },

  async "links a line and a value through all stages"(tab) {
    await open(tab);
    await tab.pointAt(within("Source", ".row"), "steps = steps + 1");
    for (const [index, wanted] of ["steps + 1", "add i32", "_ADD_", "_add_"].entries()) {
      await tab.sees(within(PANES[index], ".row.lit"), wanted);
      assert.deepEqual(
        [...new Set(await tab.texts(within(PANES[index], ".row.lit .gutter")))],
        ["10"],
      );
    }
    await tab.has(within("Source", ".row.lit .count"), ["8×"]);

    // A variable lights its values, down to the registers that hold them.
    await tab.click(within("Source", "[data-value]"), "gap");
    await tab.has(within("Source", "[data-value].lit"), ["gap", "gap"]);
    await tab.sees(within("IR", "[data-value].lit"), "%arg1");
    await tab.sees(within("MIR", "[data-value].lit"), "%");
    await tab.sees(within("Assembly", "[data-value].lit"), "v");

    // And back: a register leads to its source.
    await tab.click(within("Source", ".row"), "3 * n + 1");
    await tab.click(within("Assembly", ".row.lit [data-value]"), "v");
    await tab.sees(within("Source", ".row.lit"), "3 * n + 1");
    await tab.sees(within("Source", ".expression:not([hidden])"));
    await tab.press("Escape");
    await tab.has(".lit", []);
  },

  async "keeps the pick as the keyboard moves from pane to pane"(tab) {
    await open(tab);
    await tab.tabTo(".listing");
    await tab.press("Home", "ArrowDown", "ArrowRight");
    await tab.sees("#status", "the variable n, from line 2");
    await tab.sees(within("IR", "[data-value].lit"), "%arg0");
    await tab.press(...Array(4).fill("ArrowDown"));
    await tab.tabTo(within("Assembly", ".listing"));
    await tab.press("ArrowDown");
    await tab.sees("#status", "Line 6");
    await tab.has(within("Assembly", "[aria-selected=true] .gutter"), ["6"]);
  },

  async "scrolls a listing sideways by the keyboard"(tab) {
    await open(tab, `int main() { return 0; } // ${"wide ".repeat(80)}`, "-O1");
    await tab.tabTo(".listing");
    const offset = () => tab.evaluate("document.activeElement.scrollLeft");
    await tab.press("Shift+ArrowRight");
    const first = await offset();
    await tab.press("Home", "ArrowRight");
    assert(first > 0 && (await offset()) > first);
    await tab.press("ArrowLeft", "Shift+ArrowLeft");
    assert.equal(await offset(), 0);
  },

  async "goes round all tabs with the arrow keys"(tab) {
    await open(tab);
    await tab.tabTo("[role=tab]");
    const titles = await tab.texts("[role=tab]");
    for (const title of [...titles.slice(1), titles[0]]) {
      await tab.press("ArrowRight");
      await tab.has(SELECTED_TAB, [title]);
    }
    await tab.press("ArrowLeft");
    await tab.has(SELECTED_TAB, titles.slice(-1));
  },

  async "steps through Mem2Reg to what the pass has made"(tab) {
    await open(tab);
    await tab.click("[role=tab]", "Mem2Reg");
    const state = () => tab.texts(".narration, .row.deleted, .prose, .phis");
    await tab.has(".phis, .row.deleted", []);
    await tab.click(".phases button", "valueForwarding");
    await tab.has(".phis", ["φ next, steps, n", "φ next"]);

    const start = await state();
    await tab.click("#next");
    await tab.sees(".narration", "pushes %arg0");
    await tab.has(".cell", ["%arg0"]);
    await tab.has(".node.current .name", ["label_entry"]);
    await tab.press(...Array(12).fill("ArrowRight"));
    assert.notDeepEqual(await tab.texts(".node.current .name"), ["label_entry"]);
    await tab.press(...Array(12).fill("ArrowLeft"));
    await tab.click("#back");
    assert.deepEqual(await state(), start);

    await tab.click(".phases button", "removeAlloc");
    await tab.press(...Array(6).fill("ArrowRight"));
    await tab.page.setViewport({ width: 1280, height: 2000 });
    /** @param {string} selector */
    const code = async (selector) =>
      (await tab.texts(within("IR", selector))).map((row) => row.split("  ;")[0]);
    await tab.sees(within("IR", ".row"), "ret i32");
    const stepped = await code(".row:not(.deleted) code");
    await tab.press("1");
    const real = await code(".row code");
    assert.deepEqual(stepped, real.slice(1, real.indexOf("}")));
  },

  async "says why a phi is there"(tab) {
    await open(tab);
    await tab.click(within("IR", ".keyword"), "phi");
    await tab.sees(
      "#status",
      /placed this phi in label\d+, which is in the frontier of label\d+, where a \w+ defines next/,
    );
    await tab.click("#status .link", "Mem2Reg");
    await tab.sees(".narration", "defines next");
    await tab.click(within("IR", ".row"), "= phi");
    await tab.sees(".phi-reason", "in the frontier of");

    await open(tab, COLLATZ, "-O2");
    await tab.click(within("IR", ".keyword"), "phi");
    await tab.sees("#status", "a phi that loop-rotate has made");
  },

  async "draws the graph of the picked line's function, with links for blocks"(tab) {
    await open(tab);
    await tab.click(within("Source", ".row"), "int next");
    await tab.press("4");
    await tab.sees(".cfg .node.current", "int next");
    assert.deepEqual(
      [(await tab.texts("rect.loop")).length, (await tab.texts(".edge.back")).length],
      [1, 1],
    );
    assert.equal((await tab.texts(".tree .node.dominated")).length, 2);
    await tab.sees(".cfg .node.related", "while (n != 1)");
    await tab.sees(within("Block", ".row"), "sdiv");
    await tab.click(".facts .link");
    await tab.sees(".cfg .node.current", "while (n != 1)");
    await tab.click(within("Block", ".block-name"), "%label13");
    await tab.has(".facts h3", ["label13"]);

    await tab.press("1");
    await tab.click(within("IR", ".block-name"), "%label8");
    await tab.sees(within("IR", "[aria-selected=true]"), "label8:");
    await tab.click(within("Source", ".row"), "getint()");
    await tab.press("4");
    await tab.sees(".cfg .node.current", "putint(walk");
  },

  async "explains the chart of registers, and links its peak"(tab) {
    await open(tab);
    await tab.press("6");
    await tab.sees(".axis text", "(gap)");
    assert(
      await tab.evaluate("document.querySelector('.band + .band .lastUse').getBBox().width > 0"),
    );
    await tab.click(".band + .band svg + svg");
    await tab.sees(".here .verdict", "A store to %stack.0");
    await tab.sees(".row[aria-selected=true]", "%stack.0");
    const [, peak] = /peaks at (\d+)/.exec(`${await tab.texts(".prose")}`) || [];
    await tab.click(".link", "The peak");
    await tab.sees(".here h3", `pressure ${peak},`);
  },

  async "leads from a value to its register, its interference and its phi's copies"(tab) {
    await open(tab, fs.readFileSync("playground/web/examples/swap.c", "utf8"), "-O1");
    await tab.click(within("IR", ".row:has(.keyword) [data-value]"), "%op");
    await tab.sees("#status", "(n)");
    await tab.click("#status .link", "in v");
    await tab.sees(".web.current .name", "(n)");
    await tab.sees(".prose", "joins it, and needs no copy");
    await tab.click(".neighbours .link", "(a)");
    await tab.sees(".web.current .name", "(a)");
    await tab.sees(".web:not(.current) .name", "(b)");
    await tab.sees(".prose", "is copied on the edge");
    await tab.sees(".copies", "the copies form a cycle");
  },

  async "shows what each pass changes"(tab) {
    await open(tab);
    await tab.press("2");
    await tab.sees(within("Before mem2reg", ".row.removed"), "alloca");
    await tab.sees(within("After mem2reg", ".row.added"), "phi");
    await tab.click(".choices button", "amdgpu-mark-last-scratch-load");
    const added = await tab.texts(".row.added");
    assert(added.length && added.every((row) => row.includes("amdgpu-last-use")), `${added}`);
    await tab.click(".choices button", "branch-relaxation");
    await tab.sees(".prose", "changed nothing");
    await tab.press("ArrowUp");
    await tab.has(".choices [aria-current=true] b", ["amdgpu-wait-sgpr-hazards"]);
  },

  async "marks the passes that change a line, and says which has removed it"(tab) {
    await open(tab, DEAD_LINE, "-O2");
    await tab.click(within("Source", ".row"), "unused");
    await tab.sees("#status", "no code left after adce: No output, store or result depends on it.");
    await tab.click("#status .link", "adce");
    await tab.has(".touches b", ["mem2reg", "adce"]);
    await tab.sees(".change", /mul i32 %op\d+, 99 is removed/);
    /** @param {string} selector */
    const colour = (selector) =>
      tab.evaluate(`getComputedStyle(document.querySelector("${selector}")).backgroundColor`);
    assert.equal(await colour(".removed.lit"), await colour(".removed:not(.lit)"));
  },

  async "sets any two levels side by side"(tab) {
    await open(tab, DEAD_LINE, "-O2");
    await tab.press("3");
    await tab.click(".choices button", "Assembly at -O0 and -O2");
    await tab.sees(within("Assembly at -O0", ".row.removed"), "; variable");
    await tab.sees(within("Assembly at -O2", ".row.added"));
  },

  async "names a fault, and links its line and the hottest"(tab) {
    const source =
      "int a[10], b[10];\nint main() {\nint i = 0;\nwhile (i <= 10) {\na[i] = 7;\ni = i + 1; } }";
    await open(tab, source, "--run");
    await tab.press("7");
    await tab.sees(".fault", "a store at index 10 is outside the array `a`");
    await tab.click(".fault .link", "a.c:5");
    await tab.sees(".row.lit", "a[i] = 7");

    await open(tab);
    await tab.press("7");
    await tab.has("#output", ["3 10 5 16 8 4 2 1 8"]);
    await tab.sees("h3", "a model of a scratch cache");
    await tab.click("#hottest .link");
    await tab.sees(".row.lit", "put");
  },

  async "shows a header, with its hottest line and its fault"(tab) {
    write("own.h", "static void bump(int *p, int by) {\nwhile (by--)\n*p += 600 / (by + *p);\n}");
    const source = '#include "own.h"\nint main() {\nint n = getint();\nbump(&n, 300);\nreturn n; }';
    await open(tab, source, "--input=-", "5");
    await tab.click(within("Source", "[data-value]"), "n");
    await tab.sees("#status", "stays in memory: its address escapes on line 4");
    await tab.press("7");
    await tab.click("#hottest .link", "own.h:3");
    await tab.has(".row.lit .gutter", ["own.h:3"]);
    await open(tab, source, "-O2 --input=-", "-299");
    await tab.press("7");
    await tab.click(".fault .link", "own.h:3");
    await tab.sees(".row.lit", "*p += 600");
  },

  async "names the pass that has removed a store, though its address goes later"(tab) {
    const source =
      "int g[4];\nint main() {\nint n = getint();\ng[1] = 7;\ng[1] = n;\nputarray(4, g); }";
    await open(tab, source, "-O2");
    await tab.click(within("Source", ".row"), "= 7");
    await tab.sees("#status", "Line 4 has its effect removed by dse: A later store overwrites");
    await tab.press("2");
    await tab.has(".choices [aria-current=true] b", ["dse"]);
  },

  async "opens each view at the latest pick, and a line at its code"(tab) {
    await open(tab);
    await tab.press("2", "6", "9", "4");
    await tab.click(".cfg .node", "putint(n)");
    await tab.press("6");
    await tab.click(within("MIR after marking", ".row"), "V_CMP");
    await tab.press("9");
    await tab.click(within("Registers and their values", "[data-value]"), "(gap)");
    await tab.press("4");
    // The loop's header has the phi for the other parameter of that line.
    await tab.has(".facts h3", ["label8"]);
    await tab.press("/");
    await tab.page.keyboard.type("putint(n);");
    await tab.press("Escape");
    await tab.click(within("Block", ".row"), "add i32");
    await tab.press("9");
    await tab.sees(".web.current .name", "(steps)");
    await tab.press("6");
    // The line's code starts with the reload of `steps`.
    await tab.sees(".row.lit[aria-selected=true]", "RESTORE");

    await open(tab, DEAD_LINE, "-O2");
    await tab.press("2", "1");
    await tab.click(within("Source", ".row"), "unused");
    await tab.press("2");
    await tab.has(".choices [aria-current=true] b", ["adce"]);

    const calls = "putint(getint());\n".repeat(40);
    await open(tab, `#include <stdio.h>\nint main() {\n${calls}printf("last");\n}`, "-O1");
    await tab.press("/");
    await tab.page.keyboard.type('printf("last');
    await tab.sees(within("IR", ".row.lit"), "call i32 (i8*, ...) @printf");
  },

  async "finds what Mem2Reg has rewritten, and scrolls sideways to a match"(tab) {
    await open(tab);
    await tab.press("5");
    await tab.click(".phases button", "removeAlloc");
    await tab.press("/");
    await tab.page.keyboard.type("@put_char(i32 %arg1");
    await tab.sees(".row.found[aria-selected=true] .replaced", "%arg1");
    await tab.click(".phases button", "valueDefineCounting");
    await tab.press("/");
    await tab.page.keyboard.type("(steps)");
    await tab.sees("tr.match", "(steps)");

    await open(tab, `int main() { return 0; } // ${"wide ".repeat(80)} needle`, "-O1");
    await tab.press("/");
    await tab.page.keyboard.type("needle");
    assert((await tab.evaluate("document.querySelector('.listing').scrollLeft")) > 2000);
  },

  async "follows a pasted link, and Back"(tab) {
    await open(tab);
    await tab.press("4", "6");
    await tab.evaluate("location.hash = 'view=graph&line=16'");
    await tab.sees(".cfg .node.current", "putint(walk");
    for (const title of ["Registers", "Graph", "Code"]) {
      await tab.evaluate("history.back()");
      await tab.sees(SELECTED_TAB, title);
    }
  },

  async "colours comments as comments"(tab) {
    await open(tab, "/* if\n  while */ int main() { /* int */ return 0; // for\n}", "-O1");
    await tab.has(within("Source", ".comment"), ["/* if", "while */", "/* int */", "// for"]);
    await tab.has(within("Source", ".keyword"), ["int", "return"]);
  },

  async "shows the lanes that do useful work in each loop"(tab) {
    await open(
      tab,
      fs.readFileSync("testcases/tutorial/longest.c", "utf8"),
      "-O3 --input=-",
      "200",
    );
    await tab.press("8");
    await tab.sees(".loop.shared .varying", "length[i]");
    await tab.sees(".loop:not(.shared)", "from the trip before");
    await tab.click(".loop button", "Line 8");
    const kept = Number(await tab.texts(".row.lit .count"));
    assert(kept > 8 && kept < 20, `${kept}`);
    await tab.click(".loop button", "Line 16");
    await tab.has(".row.lit .count", ["1.0"]);
  },

  async "keeps its theme, and fits a small window"(tab) {
    await open(tab);
    const first = await tab.background();
    await tab.click("#theme");
    const second = await tab.background();
    await tab.load();
    assert.deepEqual([second !== first, await tab.background()], [true, second]);
    await tab.page.setViewport({ width: 1024, height: 640 });
    for (const digit of DIGITS) {
      await tab.press(digit);
      assert(await tab.fits(), `view ${digit}`);
    }
  },

  async "keeps text as text"(tab) {
    const markup = "</script><img src=x onerror=broken()><!--<script>&amp;{data}";
    const prints = [...Buffer.from(markup)].map((byte) => `putch(${byte});`).join("");
    const source = `// ${markup}\nint main() { int a = getint() /* ${markup} */ + 1; ${prints} return a / (a - 1); }`;
    await open(tab, source, "--run", "", `a${markup}.c`);
    assert.equal(await tab.page.title(), `a${markup}.c · toyc report`);
    assert.equal((await tab.texts(within("Source", "code")))[0], `// ${markup}`);
    for (const digit of [...DIGITS, "7"]) {
      await tab.press(digit);
      assert.equal((await tab.texts("img, script")).length, 2, `view ${digit}`);
    }
    await tab.has("#output", [markup]);
    await tab.sees(".fault .link", `a${markup}.c:2`);
  },

  // Time is too noisy to test. What keeps the page quick is that its size does not grow.
  async "stays small on a long program, and finds what is off the screen"(tab) {
    await open(tab, LONG, "--max-vgprs=8");
    await tab.press("/");
    await tab.page.keyboard.type("b * 432");
    for (const pane of PANES) await tab.sees(within(pane, ".row.lit .gutter"), "1301");
    await tab.press("Escape", "2");
    await tab.sees(within("Before mem2reg", ".removed.lit"), "store");
    await tab.press("4");
    await tab.sees(".cfg .node.current", "b * 432");

    await tab.press("1", "Control+f");
    await tab.page.keyboard.type("b * 49");
    await tab.press("Enter", "Enter", "Shift+Enter");
    await tab.has("#found", ["2 of 11"]);
    await tab.sees(".row.found[aria-selected=true]", "b * 490");
    await tab.press("Escape");
    for (const digit of DIGITS) {
      await tab.press(digit);
      const elements = await tab.evaluate("document.querySelectorAll('*').length");
      assert(elements < 3000, `view ${digit} has ${elements} elements`);
    }
  },
});
