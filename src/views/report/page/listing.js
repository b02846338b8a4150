// A scrolling list of code. Only the rows in view exist as elements, so its length costs nothing.

const ROW_HEIGHT = 18;
const SPARE_ROWS = 8;
const SOURCE_WORDS =
  /(\/\/.*|\b(?:int|float|void|const|if|else|while|for|do|return|break|continue)\b)/;
const CODE_WORDS = /(;.*|th:TH_LOAD_LU|"amdgpu-last-use"|\bphi\b|\bPHI\b|SI_SPILL_\w+)/;

/**
 * @typedef {object} Item
 * @property {number} line The source line, or 0.
 * @property {Piece[]} pieces
 * @property {string} [className]
 * @property {string} [gutter] What to show in place of the line.
 * @property {(word: string) => string} [respell] What to show in place of a value's name.
 * @property {number | null} [count] How often it was executed.
 */

/** @type {(row: RowId) => Item} */
function itemOf(row) {
  return { line: contents.rows[row][0], pieces: contents.rows[row][1] };
}

/** @type {(item: Item) => ValueId[]} */
function valuesOf(item) {
  return item.pieces.flatMap((piece) =>
    typeof piece !== "string" && piece.length === 2 ? [piece[1]] : [],
  );
}

/** How counts are written, and the one that is hottest, if it is not the greatest.
 * @typedef {{spell: (count: number) => string, most?: number}} Scale */

/** @type {Scale} */
const RUNS = { spell: (count) => `${grouped(count)}×` };

let listingCount = 0;

class Listing {
  /**
   * @param {string} label
   * @param {Item[]} items
   * @param {{isSource?: boolean, onPick?: (index: number) => void, scale?: Scale}} options
   */
  constructor(label, items, { isSource = false, onPick = () => {}, scale = RUNS } = {}) {
    this.id = `listing${(listingCount += 1)}`;
    this.isSource = isSource;
    this.onPick = onPick;
    this.scale = scale;
    this.items = items;
    this.maxCount = 0;
    /** The row that the keyboard is on, and which of its values; -1 for none. */
    this.cursor = { index: -1, word: -1 };

    this.window = html("div", { class: "window", role: "presentation" });
    this.expression = html("div", { class: "expression", hidden: "" });
    this.sizer = html("div", { class: "sizer", role: "presentation" }, [
      this.window,
      this.expression,
    ]);
    this.element = html(
      "div",
      { class: "listing", tabindex: 0, role: "listbox", "aria-label": label },
      [this.sizer],
    );
    this.listen();
    this.show(items);
  }

  listen() {
    const { element } = this;
    element.addEventListener("scroll", () => this.render());
    element.addEventListener("mousemove", (event) => hover(this.targetAt(event), this));
    element.addEventListener("mouseleave", () => hover(null, this));
    element.addEventListener("click", (event) => this.click(event));
    element.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.render()).observe(element);
    pointer.listings.add(this);
  }

  /** @param {Item[]} items */
  show(items) {
    this.items = items;
    this.maxCount = items.reduce((most, item) => Math.max(most, item.count || 0), 0);
    this.sizer.style.height = `${items.length * ROW_HEIGHT}px`;
    this.element.style.setProperty("--count-width", `${this.scale.spell(this.maxCount).length + 1}ch`);
    this.render();
  }

  /** The first row in view, and the one after the last. */
  visibleRange() {
    const { scrollTop, clientHeight } = this.element;
    return [Math.ceil(scrollTop / ROW_HEIGHT), Math.floor((scrollTop + clientHeight) / ROW_HEIGHT)];
  }

  render() {
    const [top, bottom] = this.visibleRange();
    const first = Math.max(0, top - SPARE_ROWS);
    const rows = this.items
      .slice(first, bottom + SPARE_ROWS)
      .map((item, offset) => this.row(item, first + offset));
    this.window.style.top = `${first * ROW_HEIGHT}px`;
    this.window.replaceChildren(...rows);
    this.paint();
  }

  /** @type {(item: Item, index: number) => HTMLElement} */
  row(item, index) {
    const margin = [html("span", { class: "gutter" }, [item.gutter || `${item.line || ""}`])];
    if (this.maxCount) {
      const heat = Math.log1p(item.count || 0) / Math.log1p(this.scale.most || this.maxCount);
      const text = typeof item.count === "number" ? this.scale.spell(item.count) : "";
      margin.push(
        html("span", { class: "count", style: `--heat: ${Math.round(45 * heat)}%` }, [text]),
      );
    }
    const [first] = item.pieces;
    const isLabel = !this.isSource && typeof first === "string" && /^\S/.test(first);
    const code = html(
      "code",
      { class: isLabel ? "label" : "" },
      item.pieces.flatMap((piece) => this.nodes(piece, item)),
    );
    const attributes = {
      class: `row ${item.className || ""}`,
      role: "option",
      "data-index": index,
      id: `${this.id}-${index}`,
    };
    return html("div", attributes, [...margin, code]);
  }

  /** @type {(piece: Piece, item: Item) => Child[]} */
  nodes(piece, { respell }) {
    if (typeof piece !== "string") {
      if (piece.length === 1) return [html("span", { class: "detail" }, [piece[0]])];
      const word = respell ? respell(piece[0]) : piece[0];
      return [
        html("span", word === piece[0] ? { "data-value": piece[1] } : { class: "replaced" }, [
          word,
        ]),
      ];
    }
    const visible = piece.replace(/[^\t -~\u00a0-\u2029\u202f-\u2065\u206a-\uffff]/g, "\ufffd");
    return visible.split(this.isSource ? SOURCE_WORDS : CODE_WORDS).map((text, index) => {
      if (index % 2 === 0) return text;
      const kind = /^[;/]/.test(text)
        ? "comment"
        : /LU|last-use/.test(text)
          ? "last-use"
          : "keyword";
      return html("span", { class: kind }, [text]);
    });
  }

  paint() {
    const aim = target();
    this.expression.hidden = true;
    for (const row of this.window.querySelectorAll("div")) {
      const index = Number(row.dataset.index);
      const { line } = this.items[index];
      row.classList.toggle("lit", !!aim && line > 0 && line === aim.line);
      row.setAttribute("aria-selected", `${index === this.cursor.index}`);
      if (index === this.cursor.index) this.element.setAttribute("aria-activedescendant", row.id);
      for (const word of row.querySelectorAll("[data-value]")) {
        word.classList.toggle("lit", isLit(Number(word.getAttribute("data-value")), aim));
      }
      const origin = this.isSource && aim && aim.value !== null && contents.values[aim.value].place;
      if (origin && origin[0] === line) this.outline(row, origin);
    }
  }

  /** Draws a box around the expression that computes a value.
   * @type {(row: HTMLElement, origin: [line: number, start: number, end: number]) => void} */
  outline(row, [line, start, end]) {
    const bytes = new TextEncoder().encode(rowText(contents.source[line - 1]));
    let [from, to] = [start, end].map(
      (byte) => new TextDecoder().decode(bytes.slice(0, byte)).length,
    );
    const range = document.createRange();
    const walker = document.createTreeWalker(row.querySelectorAll("code")[0], NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const { length } = `${node.textContent}`;
      if (from >= 0 && from < length) range.setStart(node, from);
      if (to > 0 && to <= length) range.setEnd(node, to);
      [from, to] = [from - length, to - length];
    }
    const [box, frame] = [range, this.sizer].map((thing) => thing.getBoundingClientRect());
    const top = Number(row.dataset.index) * ROW_HEIGHT;
    this.expression.style.cssText = `left: ${box.left - frame.left}px; top: ${top}px; width: ${box.width}px`;
    this.expression.hidden = box.width === 0;
  }

  /** Scrolls to what is lit, unless some of it is in view. */
  revealTarget() {
    const aim = target();
    if (!aim) return;
    const [top, bottom] = this.visibleRange();
    /** @type {((item: Item) => boolean)[]} */
    const [isOnLine, hasValue] = [
      (item) => aim.line > 0 && item.line === aim.line,
      (item) => aim.value !== null && valuesOf(item).some((value) => isLit(value, aim)),
    ];
    /** @type {(item: Item) => boolean} */
    const hasBoth = (item) => isOnLine(item) && hasValue(item);
    for (const test of this.isSource ? [isOnLine, hasValue] : [hasBoth, hasValue, isOnLine]) {
      if (this.items.slice(top, Math.max(top + 1, bottom - 2)).some(test)) return;
      const index = this.items.findIndex(test);
      if (index >= 0) return this.scrollTo(index);
    }
  }

  /** Puts a row a quarter of the way down.
   * @param {number} index */
  scrollTo(index) {
    const [top, bottom] = this.visibleRange();
    this.element.scrollTop = (index - Math.floor((bottom - top) / 4)) * ROW_HEIGHT;
    this.render();
  }

  /** Brings a row into view. One that is just outside comes in without a jump.
   * @param {number} index */
  reveal(index) {
    const [top, bottom] = this.visibleRange();
    if (index < top - 1 || index > bottom) return this.scrollTo(index);
    if (index < top || index === bottom)
      this.element.scrollTop += index < top ? -ROW_HEIGHT : ROW_HEIGHT;
    this.render();
  }

  /** @type {(event: MouseEvent) => Target & {index: number} | null} */
  targetAt(event) {
    const element = /** @type {HTMLElement} */ (event.target);
    const row = element.closest(".row");
    if (!row) return null;
    const [index, { value }] = [Number(row.getAttribute("data-index")), element.dataset];
    return { index, line: this.items[index].line, value: value ? Number(value) : null };
  }

  /** @param {MouseEvent} event */
  click(event) {
    const aim = this.targetAt(event);
    this.cursor = { index: aim ? aim.index : -1, word: -1 };
    pin(aim, this);
    if (aim) this.onPick(aim.index);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [top, bottom] = this.visibleRange();
    const { index, word } = this.cursor;
    /** @type {Record<string, number[] | undefined>} */
    const moves = {
      ArrowUp: [index - 1, -1],
      ArrowDown: [index + 1, -1],
      PageUp: [index - (bottom - top), -1],
      PageDown: [index + (bottom - top), -1],
      Home: [0, -1],
      End: [Infinity, -1],
      ArrowLeft: [index, word - 1],
      ArrowRight: [index, word + 1],
    };
    const move = moves[event.key];
    if (!move || event.altKey || event.shiftKey || !this.items.length) return;
    event.preventDefault();
    const isLost = (index < top || index > bottom) && event.key.startsWith("Arrow");
    this.pick(isLost ? top : move[0], move[1]);
  }

  /** Puts the cursor on a row, and on one of its values if `word` is not -1.
   * @type {(index: number, word?: number) => void} */
  pick(index, word = -1) {
    index = clamp(index, 0, this.items.length - 1);
    const values = valuesOf(this.items[index]);
    word = clamp(word, -1, values.length - 1);
    this.cursor = { index, word };
    this.reveal(index);
    pin({ line: this.items[index].line, value: word < 0 ? null : values[word] }, this);
    this.onPick(index);
  }
}
