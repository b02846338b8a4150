// The playground, as `make playground` has left it, and what its tests do with it.

import { after } from "node:test";
import { deflateSync } from "node:zlib";
import { serve } from "./browsers.js";

/** @typedef {import("./tab.js").Tab} Tab */

export const FILES = "target/playground";
export const server = await serve(FILES);
after(server.close);

/** @type {(program: object, view?: string) => string} */
export function linkTo(program, view = "code") {
  return `${server.url}#view=${view}&program=${deflateSync(JSON.stringify(program)).toString("base64url")}`;
}

/**
 * @param {Tab} tab
 * @param {object} [program]
 * @param {string} [view]
 */
export async function open(tab, program, view) {
  await tab.load(program ? linkTo(program, view) : server.url);
  if (program) await tab.sees("#notice", "the link's program");
  await tab.sees("main > *, #problems li");
}

/** @type {(tab: Tab, text: string) => Promise<void>} */
export async function retype(tab, text) {
  await tab.page.focus(".cm-content");
  await tab.press("Control+a");
  await tab.page.keyboard.type(text);
}

/** @type {(tab: Tab, label: string, choice: string) => Promise<unknown>} */
export function choose(tab, label, choice) {
  return tab.page.select(`#bar select[aria-label='${label}']`, choice);
}

/** From now on, a file that the page saves is put on it in a `.saved`, and nothing is downloaded.
 * @param {Tab} tab */
export function catchDownloads(tab) {
  return tab.page.evaluate(`
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => create((self.blob = blob));
    HTMLAnchorElement.prototype.click = async function () {
      document.body.append(html("pre", { class: "saved" }, [this.download, ":", await blob.text()]));
    };
  `);
}
