// A browser's tab, used with the mouse and the keyboard as a person would.

import assert from "node:assert/strict";
import { after, afterEach, before, describe, it } from "node:test";
import { BROWSERS, WINDOW, startBrowser } from "./browsers.js";

/** In milliseconds. It only ends a test that has failed. */
const PATIENCE = 60_000;

export class Tab {
  /** @param {import("puppeteer-core").Page} page */
  constructor(page) {
    this.page = page;
    /** What has reached the console.
     * @type {string[]} */
    this.complaints = [];
    /** @type {string[]} */
    this.requests = [];
    /** What to type into the next dialogs; `null` cancels one. Any further one is accepted.
     * @type {(string | null)[]} */
    this.answers = [];
    page.on("dialog", (dialog) => {
      const answer = this.answers.shift();
      (answer === null ? dialog.dismiss() : dialog.accept(answer)).catch(() => {});
    });
    page.setDefaultTimeout(PATIENCE);
    page.on("console", (message) => this.complaints.push(message.text()));
    page.on("pageerror", (error) => this.complaints.push(`${error}`));
    page.on(
      "request",
      (request) => /^(data|blob):/.test(request.url()) || this.requests.push(request.url()),
    );
  }

  /** @param {string} browser */
  static async start(browser) {
    const page = await (await startBrowser(browser)).newPage();
    await page.setViewport(WINDOW);
    return new Tab(page);
  }

  /** Loads `url`, or else reloads. In Firefox, Puppeteer can mistake the old page's late change of
   * its address for the arrival of the new one.
   * @param {string} [url] */
  async load(url) {
    await this.page.evaluate(
      "self.isOld = true; typeof placeTimer === 'number' && clearTimeout(placeTimer)",
    );
    await (url ? this.page.goto(url) : this.page.reload());
    await this.page.waitForFunction("!self.isOld && document.readyState === 'complete'", {
      polling: 20,
    });
  }

  async reset() {
    await this.page.evaluate("try { localStorage.clear(); sessionStorage.clear(); } catch {}");
    await this.load("about:blank");
    await this.page.setViewport(WINDOW);
    this.complaints.length = this.requests.length = 0;
  }

  /** The value of an expression, once the page has drawn what it had to. A frame's resize observers
   * run after its animation callbacks, so that takes two frames.
   * @type {(expression: string) => Promise<any>} */
  evaluate(expression) {
    const frame = "new Promise(requestAnimationFrame)";
    return this.page.evaluate(`${frame}.then(() => ${frame}).then(() => ${expression})`);
  }

  /** The visible text of each element that `selector` matches.
   * @type {(selector: string) => Promise<string[]>} */
  texts(selector) {
    return this.evaluate(
      `${all(selector)}.map((own) => (own.innerText ?? own.textContent).trim())`,
    );
  }

  /** Waits until a match of `selector` has `wanted` in its text.
   * @type {(selector: string, wanted?: string | RegExp) => Promise<void>} */
  async sees(selector, wanted = "") {
    const deadline = Date.now() + PATIENCE;
    /** @param {string} text */
    const fits = (text) => (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text));
    for (
      let texts = await this.texts(selector);
      !texts.some(fits);
      texts = await this.texts(selector)
    ) {
      assert(
        Date.now() < deadline && !this.complaints.length,
        `no ${wanted} in ${selector}: ${JSON.stringify([texts, this.complaints])}`,
      );
    }
  }

  /** @type {(selector: string, expected: string[]) => Promise<void>} */
  async has(selector, expected) {
    assert.deepEqual(await this.texts(selector), expected);
  }

  /** Moves the mouse to the first match of `selector` that has `text` in it. */
  async pointAt(selector = "", text = "") {
    await this.sees(selector, text);
    const element = `${all(selector)}.find((own) => own.textContent.includes(${JSON.stringify(text)}))`;
    await this.page.evaluate(`${element}.scrollIntoView({ block: "nearest" })`);
    const { x, y } = await this.evaluate(`${element}.getBoundingClientRect().toJSON()`);
    await this.page.mouse.move(Math.round(x + 4), Math.round(y + 7));
  }

  async click(selector = "", text = "") {
    await this.pointAt(selector, text);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  /** Each is a key's name, or such as `Shift+Tab`.
   * @param {string[]} chords */
  async press(...chords) {
    for (const chord of chords) {
      const keys = /** @type {import("puppeteer-core").KeyInput[]} */ (chord.split("+"));
      for (const key of keys) await this.page.keyboard.down(key);
      for (const key of keys.reverse()) await this.page.keyboard.up(key);
    }
  }

  /** Presses Tab until the keyboard is on a match of `selector`.
   * @param {string} selector */
  async tabTo(selector) {
    for (let count = 0; count < 60; count++) {
      await this.press("Tab");
      if (await this.page.evaluate(`document.activeElement.matches(${JSON.stringify(selector)})`))
        return;
    }
    assert.fail(`Tab does not reach ${selector}`);
  }

  /** Whether every pane and control is inside the window, and has room. */
  fits() {
    const boxes = `${all(".pane, header :is(button, select)")}.map((own) => own.getBoundingClientRect())`;
    return this.evaluate(
      `${boxes}.every((box) => box.right <= innerWidth && box.bottom <= innerHeight && box.width > 20)`,
    );
  }

  background() {
    return this.evaluate("getComputedStyle(document.body).backgroundColor");
  }
}

/** @param {string} selector */
function all(selector) {
  return `[...document.querySelectorAll(${JSON.stringify(selector)})]`;
}

/** A selector for what is in a pane.
 * @type {(pane: string, selector: string) => string} */
export function within(pane, selector) {
  return `.pane[aria-label='${pane}'] :is(${selector})`;
}

/** Runs each test in each browser, and fails it if the console has anything. The tests share a tab,
 * since a new one takes longer than most of them.
 * @type {(subject: string, tests: Record<string, (tab: Tab) => Promise<void>>) => void} */
export function inEachBrowser(subject, tests) {
  for (const name of BROWSERS) {
    describe(`${subject} in ${name}`, () => {
      /** @type {Tab} */
      let tab;
      before(async () => void (tab = await Tab.start(name)));
      afterEach(() => tab.reset());
      after(() => tab.page.browser().close());
      for (const [title, test] of Object.entries(tests)) {
        it(title, async () => {
          await test(tab);
          assert.deepEqual(tab.complaints, []);
        });
      }
    });
  }
}
