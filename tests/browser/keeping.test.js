// The ways in which the playground could lose someone's work.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { serve } from "./browsers.js";
import { folder, write } from "./native.js";
import { FILES, catchDownloads, choose, linkTo, open, retype, server } from "./playground.js";
import { Tab, inEachBrowser, within } from "./tab.js";

/** A link's program and a stored one, as version 0.1 wrote them. They must keep opening. */
const RELEASED_LINK =
  "eJwdy0EKgzAQBdCrDH-lEBC7a3qOdtVNsEMIjWPITIoi3r3o_r0dxqvBYxjoy8XeksRoDkm6nnaqbK0KRbYk1vUPOuCQpLSz3OGQg8QWIsNDl1YnhsMnhczTKXTT7UT84wyP5XYNtadeoaScFQ5zWF-xVIUfx-MPmzIvMw";
const RELEASED_STORED =
  '{"text":"// kept\\nint main() { return getint(); }","input":"9","language":"source","dialect":"sysy","level":"o2","lastUse":"spills","maxVgprs":11}';
const CONTROLS = "[...document.querySelectorAll('#bar label > *, #input')].map((own) => own.value)";

const RELEASED_CONTROLS = ["source", "sysy", "-O2", "spills", "11", "9"];
const MINE = "int main() { return 7654; }";
const TITLES = "#programs option";

/** Another build, which differs by an empty custom section in its WebAssembly. */
const NEXT_FILES = `${folder}/next`;
fs.cpSync("target/wasm/bindings", `${folder}/bindings`, { recursive: true });
fs.appendFileSync(`${folder}/bindings/toyc_bg.wasm`, Uint8Array.of(0, 1, 0));
execFileSync(process.execPath, ["playground/build.js", `${folder}/bindings`, NEXT_FILES]);

/** @param {Tab} tab */
async function writeMine(tab) {
  await open(tab);
  await retype(tab, MINE);
  await tab.page.type("#input", "12");
  await choose(tab, "Level", "-O2");
}

/** @param {Tab} tab */
async function findsMine(tab) {
  await tab.sees(TITLES, "Greatest common divisor");
  await tab.page.select("#programs select", "Greatest common divisor");
  await tab.has(".cm-line", [MINE]);
  assert.deepEqual(await tab.evaluate(CONTROLS), ["source", "auto", "-O2", "all", "256", "12"]);
}

/** Runs `test` once the playground has its offline copy of a server that allows caching.
 * @type {(tab: Tab, test: (host: Awaited<ReturnType<typeof serve>>) => Promise<void>) => Promise<void>} */
async function behindCache(tab, test) {
  const host = await serve(FILES, "max-age=3600");
  try {
    await tab.load(host.url);
    await tab.sees(".row");
    await tab.page.waitForFunction("navigator.serviceWorker.controller");
    await retype(tab, MINE);
    await test(host);
  } finally {
    host.close();
  }
}

inEachBrowser("the list of programs", {
  async "keeps a program past a link, an example, Undo and a reload"(tab) {
    await writeMine(tab);
    const link = linkTo({ text: "// theirs", input: "1" });
    await tab.evaluate(`location.href = ${JSON.stringify(link.slice(0, -9))}`);
    await tab.sees("#notice", "The link is damaged");
    await tab.has(".cm-line", [MINE]);
    await tab.evaluate(`location.href = ${JSON.stringify(link)}`);
    await tab.sees(".cm-line", "// theirs");
    await tab.page.focus(".cm-content");
    await tab.press("Control+z");
    await tab.has(".cm-line", ["// theirs"]);
    await tab.page.focus("[aria-label=Examples]");
    await tab.press("ArrowDown");
    await tab.sees(".cm-line", "gcd");
    await tab.load();
    await tab.sees(".cm-line", "gcd");
    await tab.has(TITLES, [
      "Greatest common divisor",
      "From a link",
      "Greatest common divisor (2)",
    ]);
    await findsMine(tab);
  },

  async "deletes a program only when the user agrees"(tab) {
    await writeMine(tab);
    await tab.click("#programs button", "New");
    tab.answers.push("Spare", null);
    await tab.click("#programs button", "Rename");
    await tab.click("#programs button", "Delete");
    await tab.has(TITLES, ["Greatest common divisor", "Spare"]);
    await tab.click("#programs button", "Delete");
    await tab.has(TITLES, ["Greatest common divisor"]);
    await tab.load();
    await findsMine(tab);
    await tab.has(TITLES, ["Greatest common divisor"]);
  },

  async "keeps the versions of two tabs, also if one has been away"(tab) {
    await writeMine(tab);
    const other = new Tab(await tab.page.browser().newPage());
    await open(other);
    await retype(other, "// second");
    await tab.page.bringToFront();
    await tab.sees("#notice", "Another tab has changed");
    await other.load("about:blank");
    await tab.page.select("#programs select", "Greatest common divisor");
    await tab.has(".cm-line", ["// second"]);
    await retype(tab, "// third");
    await other.page.bringToFront();
    await open(other);
    await other.has(".cm-line", ["// second"]);
    await other.page.close();

    await tab.page.bringToFront();
    await tab.load();
    await tab.sees(".cm-line", "// third");
    const texts = [];
    for (const title of await tab.texts(TITLES)) {
      await tab.page.select("#programs select", title);
      texts.push(...(await tab.texts(".cm-line")));
    }
    assert.deepEqual(texts, ["// third", MINE, "// second"]);
  },

  async "says that storage is full, and holds on to the program until there is room"(tab) {
    await open(tab);
    await tab.click("#programs button", "New");
    await tab.page.evaluate(`
      for (let size = 1 << 23, key = 0; size; )
        try { localStorage.setItem("filler" + key++, "x".repeat(size)); } catch { size >>= 1; }
    `);
    await retype(tab, `${MINE} // longer than it was`);
    await tab.sees("#unsaved", "“Untitled” will be lost");
    await tab.page.select("#programs select", "Greatest common divisor");
    await tab.load();
    await tab.sees("#unsaved", "will be lost");
    await tab.click("#programs button", "Delete");
    await tab.has("#unsaved", [""]);
    assert.match(
      await tab.evaluate(
        "JSON.stringify(Object.values(localStorage).filter((own) => own.length < 999))",
      ),
      /longer than it was/,
    );
  },

  async "opens files as a new program, and saves them again"(tab) {
    await writeMine(tab);
    const chooser = await tab.page.$("input[type=file]");
    await chooser?.uploadFile(
      write("own.h", "\ufeff#define MORE 5\r\n"),
      write("sum.c", '#include "own.h"\r\nint main() { return getint() + MORE; }'),
      write("sum.in", "30"),
    );
    await tab.sees(TITLES, "sum");
    await tab.has("#files .file", ["sum.c", "own.h"]);
    await tab.click("#run");
    await tab.sees("#ending", "Exit status 35");
    await catchDownloads(tab);
    await tab.click("#programs button", "Save");
    await tab.sees(".saved", "sum.in:30");
    await tab.sees(".saved", /^own.h:#define MORE 5$/);
    await tab.sees(".saved", /^sum.c:#include "own.h"\nint main/);
    await chooser?.uploadFile(write("a.out", "\0\0"));
    await tab.sees("#notice", "a.out is not text");
    await findsMine(tab);
  },

  async "shares the files, the input, the options and the view by a link"(tab) {
    await open(tab, JSON.parse(RELEASED_STORED), "graph");
    tab.answers.push("own.h");
    await tab.click("#files button", "+");
    await tab.page.keyboard.type("// 汉字");
    await tab.click("#share");
    await tab.sees("#link");
    const link = await tab.evaluate("document.querySelector('#link').value");
    await tab.reset();
    await tab.load(link);
    await tab.sees(".cm-line", "// kept");
    await tab.sees(".cfg .node");
    assert.deepEqual(await tab.evaluate(CONTROLS), RELEASED_CONTROLS);
    await tab.click("#files .file", "own.h");
    await tab.has(".cm-line", ["// 汉字"]);
  },

  async "opens the link and both stored programs of version 0.1"(tab) {
    await tab.load(`${server.url}#view=code&program=${RELEASED_LINK}`);
    await tab.sees(".cm-line", "// kept");
    assert.deepEqual(await tab.evaluate(CONTROLS), RELEASED_CONTROLS);

    await tab.evaluate(`[localStorage.clear(), sessionStorage.clear(),
      localStorage.setItem("toyc.program", '{"text":"; of another tab","language":"ir"}'),
      sessionStorage.setItem("toyc.program", ${JSON.stringify(RELEASED_STORED)})]`);
    for (let reloads = 0; reloads < 2; reloads++) {
      await tab.load();
      await tab.sees(".cm-line", "// kept");
      assert.deepEqual(await tab.evaluate(CONTROLS), RELEASED_CONTROLS);
      assert.equal((await tab.texts(TITLES)).length, 2);
    }
    await tab.page.select("#programs select", "My program");
    await tab.has(".cm-line, #files .file", ["program.ll", "; of another tab"]);
  },

  "takes a new deployment whole, behind a cache": (tab) =>
    behindCache(tab, async (host) => {
      host.folder = NEXT_FILES;
      await tab.load();
      await tab.sees(within("IR", ".row"), "7654");
      /** @type {string[]} */
      const loaded = await tab.evaluate(
        "performance.getEntriesByType('resource').map(({ name }) => name)",
      );
      assert.deepEqual(
        loaded
          .map((url) => url.slice(host.url.length))
          .filter((name) => /\..*\./.test(name))
          .sort(),
        fs
          .readdirSync(NEXT_FILES)
          .filter((name) => /\..*\./.test(name))
          .sort(),
      );
    }),

  "reloads while the server fails, hangs or is gone": (tab) =>
    behindCache(tab, async (host) => {
      const mishaps = [() => (host.failure = 502), () => (host.failure = "hang"), host.close];
      for (const mishap of mishaps) {
        mishap();
        await tab.load();
        await tab.sees(within("IR", ".row"), "7654");
      }
    }),
});
