// How soon the playground's views follow a keystroke: from the key's event until the frame that
// shows the new code has been drawn. See docs/playground.md.
//
// usage: node benches/keystroke.js PROGRAM...

import path from "node:path";
import { BROWSERS, serve } from "../tests/browser/browsers.js";
import { Tab } from "../tests/browser/tab.js";

const VIEWS = "code passes levels graph mem2reg registers run lanes allocation step".split(" ");
const LEVELS = ["-O1", "-O2", "-O3"];
const KEYSTROKES = 5;

/** Leaves a promise of the next keystroke's milliseconds in `latency`. */
const STOPWATCH = `void (self.latency = new Promise((resolve) => {
  let start;
  addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
  const main = document.querySelector("main");
  const observer = new MutationObserver(() => {
    if (main.ariaBusy === "true") return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  });
  observer.observe(main, { childList: true, attributeFilter: ["aria-busy"] });
}))`;

/** @type {(times: number[], share: number) => number} */
function quantile(times, share) {
  return Math.round([...times].sort((a, b) => a - b)[Math.floor(share * (times.length - 1))]);
}

/** Types blanks at the end of the text. Nothing is cached, so each costs a whole compilation.
 * @type {(tab: Tab, view: string) => Promise<number[]>} */
async function measure(tab, view) {
  await tab.click(`#tab-${view}`);
  await tab.sees("main[aria-busy=false]");
  await tab.page.focus(".cm-content");
  await tab.press("Control+End");
  const times = [];
  // The first one takes in whatever is still on its way.
  for (let count = 0; count <= KEYSTROKES; count++) {
    await tab.page.evaluate(STOPWATCH);
    await tab.press(" ");
    times.push(Number(await tab.page.evaluate("latency")));
    await new Promise((resolve) => setTimeout(resolve, count ? 20 : 300));
  }
  return times.slice(1);
}

const server = await serve("target/playground");
console.log(`| Browser | Level | ${VIEWS.join(" | ")} |\n|---|---|${"--:|".repeat(VIEWS.length)}`);
for (const name of BROWSERS) {
  const tab = await Tab.start(name);
  await tab.load(server.url);
  await tab.sees(".row");
  /** @type {number[][][]} */
  const times = LEVELS.map(() => VIEWS.map(() => []));
  for (const file of process.argv.slice(2)) {
    await (await tab.page.$("input[type=file]"))?.uploadFile(file);
    await tab.sees("#files .file", path.basename(file));
    for (const [row, level] of LEVELS.entries()) {
      await tab.page.select("[aria-label=Level]", level);
      for (const [column, view] of VIEWS.entries())
        times[row][column].push(...(await measure(tab, view)));
    }
  }
  LEVELS.forEach((level, row) => {
    const cells = times[row].map((all) => `${quantile(all, 0.5)} / ${quantile(all, 0.9)}`);
    console.log(`| ${name} | ${level} | ${cells.join(" | ")} |`);
  });
  await tab.page.browser().close();
}
server.close();
