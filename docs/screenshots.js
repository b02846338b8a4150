// Takes the README's screenshots, for `make-figures`.
//
// usage: node screenshots.js ADDRESS_OF_A_REPORT

import { fileURLToPath } from "node:url";
import { serve } from "../tests/browser/browsers.js";
import { Tab } from "../tests/browser/tab.js";

/** @param {string} name */
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const server = await serve(beside("../target/playground"));
const tab = await Tab.start("chromium");

await tab.load(process.argv[2]);
await tab.sees(".here .verdict");
await tab.page.screenshot({ path: beside("images/report.png") });

// A few trips into a loop that the lanes share.
await tab.load(`${server.url}#view=step`);
await tab.sees(".wave");
await tab.page.select("[aria-label=Examples]", "Longest walk: all 32 lanes");
await tab.click("#run");
await tab.sees("#ending", "Exit status");
await tab.click(".cm-line", "3 * ");
for (let trip = 0; trip < 12; trip++) {
  await tab.click(".controls button", "To the picked line");
  await tab.sees("main[aria-busy=false]");
}
await tab.page.screenshot({ path: beside("images/playground.png") });

await tab.page.browser().close();
server.close();
