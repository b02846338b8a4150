// A scrolling list of code. Only the rows in view exist as elements, so its length costs nothing.

const ROW_HEIGHT = 18;
const SPARE_ROWS = 4;
const SIDEWAYS_STEP = 60;
const SOURCE_WORDS = /\b(int|float|void|const|if|else|while|for|do|return|break|continue)\b/;
const BLOCK_NAME = /(?<=label )%[\w.]+|%label\w+|%bb\.\d+|\.LBB\w+(?!.*:$)/;
const CODE_WORDS = new RegExp(
  `(;.*|th:TH_LOAD_LU|"amdgpu-last-use"|\\bphi\\b|\\bPHI\\b|SI_SPILL_\\w+|${BLOCK_NAME.source})`,
);

/**
 * @typedef {object} Item
 * @property {number} line The source line, or 0.
 * @property {number} [otherLine] That of the other half, in a pair of instructions.
 * @property {Piece[]} pieces
 * @property {string} [className]
 * @property {string} [gutter] What to show in place of the line.
 * @property {(word: string) => string} [respell] What to show in place of a value's name.
 * @property {number | null} [count] How often it was executed.
 * @property {[start: number, end: number][]} [comments] Of a source line.
 */

/** @type {(row: RowId) => Item} */
function itemOf(row) {
  const [line, pieces, otherLine] = contents.rows[row];
  return { line, pieces, otherLine };
}

/** @type {(item: Item, line: number) => boolean} */
function isOfLine(item, line) {
  return line > 0 && (item.line === line || item.otherLine === line);
}

/** The characters from `from` up to `to`, counted through `nodes`.
 * @type {(nodes: Node[], from: number, to: number) => Range} */
function rangeThrough(nodes, from, to) {
  const range = document.createRange();
  for (const node of nodes) {
    const { length } = `${node.textContent}`;
    if (from >= 0 && from < length) range.setStart(node, from);
    if (to > 0 && to <= length) range.setEnd(node, to);
    [from, to] = [from - length, to - length];
  }
  return range;
}

/** The text nodes of a row's code, without hidden details.
 * @param {Element} row */
function textNodesOf(row) {
  const walker = document.createTreeWalker(row.querySelectorAll("code")[0], NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes.filter((node) => node.parentElement?.getClientRects().length);
}

/** The class of a word that `SOURCE_WORDS` or `CODE_WORDS` has found.
 * @param {string} word */
function classOfWord(word) {
  if (word.startsWith(";")) return "comment";
  if (/^[%.]/.test(word)) return "block-name";
  return /LU|last-use/.test(word) ? "last-use" : "keyword";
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
    /** The other side of a diff, which scrolls with this one.
     * @type {Listing | null} */
    this.twin = null;
    /** The rows that exist as elements. */
    this.drawn = { items: /** @type {Item[]} */ ([]), first: 0, end: 0 };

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
    element.addEventListener("focus", () => this.adoptPick());
    new ResizeObserver(() => this.render()).observe(element);
    pointer.listings.add(this);
    search.scopes.add({
      texts: () => (element.isConnected ? this.items.map((item) => this.visibleText(item)) : []),
      show: (index) => {
        this.pick(index);
        this.revealMatch(index);
      },
    });
  }

  /** @param {Item} item */
  visibleText({ pieces, respell }) {
    /** @type {(piece: Piece) => Piece} */
    const shown = (piece) =>
      respell && typeof piece !== "string" && piece.length === 2 ? respell(piece[0]) : piece;
    return textOf(pieces.map(shown), document.body.classList.contains("in-full"));
  }

  /** @param {Item[]} items */
  show(items) {
    this.items = items;
    this.maxCount = items.reduce((most, item) => Math.max(most, item.count || 0), 0);
    this.sizer.style.height = `${items.length * ROW_HEIGHT}px`;
    this.element.style.setProperty(
      "--count-width",
      `${this.scale.spell(this.maxCount).length + 1}ch`,
    );
    const lastLines = [...contents.files.map(([, first]) => first - 1), contents.source.length];
    const margins = [items.at(-1)?.gutter || "", ...lastLines.map((line) => nameOfLine(line, ""))];
    const width = Math.max(...margins.map(({ length }) => length));
    this.element.style.setProperty("--gutter-width", `${width + 2.5}ch`);
    this.renderSoon();
  }

  /** Once the caller is done, which may scroll several times. */
  renderSoon() {
    queueMicrotask(() => this.render());
  }

  /** The first row in view, and the one after the last. */
  visibleRange() {
    const { scrollTop, clientHeight } = this.element;
    return [Math.ceil(scrollTop / ROW_HEIGHT), Math.floor((scrollTop + clientHeight) / ROW_HEIGHT)];
  }

  render() {
    // One that has left the page may have the rows of an earlier program.
    if (!this.element.isConnected) return;
    const [top, bottom] = this.visibleRange();
    const { items, drawn } = this;
    const [first, end] = [Math.max(0, top - SPARE_ROWS), bottom + SPARE_ROWS];
    if (items === drawn.items && first === drawn.first && end === drawn.end) return;
    this.drawn = { items, first, end };
    const rows = items.slice(first, end).map((item, offset) => this.row(item, first + offset));
    this.window.style.top = `${first * ROW_HEIGHT}px`;
    this.window.replaceChildren(...rows);
    this.paint();
  }

  /** @type {(item: Item, index: number) => HTMLElement} */
  row(item, index) {
    const place = item.gutter || (item.line ? nameOfLine(item.line, "") : "");
    const margin = [html("span", { class: "gutter" }, [place])];
    if (this.maxCount) {
      const heat = Math.log1p(item.count || 0) / Math.log1p(this.scale.most || this.maxCount);
      const text = typeof item.count === "number" ? this.scale.spell(item.count) : "";
      margin.push(
        html("span", { class: "count", style: `--heat: ${Math.round(45 * heat)}%` }, [text]),
      );
    }
    const [first] = item.pieces;
    const isLabel = !this.isSource && typeof first === "string" && /^\S/.test(first);
    const code = html("code", { class: isLabel ? "label" : "" });
    let start = 0;
    for (const piece of item.pieces) {
      code.append(...this.nodes(piece, start, item));
      start += textOf([piece]).length;
    }
    const attributes = {
      class: `row ${item.className || ""}`,
      role: "option",
      "data-index": index,
      id: `${this.id}-${index}`,
    };
    return html("div", attributes, [...margin, code]);
  }

  /** `start` is where the piece starts in its row.
   * @type {(piece: Piece, start: number, item: Item) => Child[]} */
  nodes(piece, start, { respell, comments = [] }) {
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
    // Code and comments take turns between these.
    const cuts = [0, ...comments.flat().map((cut) => Math.max(0, cut - start)), visible.length];
    return cuts.slice(1).flatMap((end, index) => {
      const text = visible.slice(cuts[index], end);
      if (index % 2 === 0) return this.words(text);
      return text ? [html("span", { class: "comment" }, [text])] : [];
    });
  }

  /** @type {(text: string) => Child[]} */
  words(text) {
    const parts = text.split(this.isSource ? SOURCE_WORDS : CODE_WORDS);
    return parts.map((part, index) =>
      index % 2 ? html("span", { class: classOfWord(part) }, [part]) : part,
    );
  }

  paint() {
    if (this.items !== this.drawn.items) return;
    const aim = target();
    this.expression.hidden = true;
    for (const row of this.window.querySelectorAll("div")) {
      const index = Number(row.dataset.index);
      const { line } = this.items[index];
      row.classList.toggle("lit", !!aim && isOfLine(this.items[index], aim.line));
      row.classList.toggle("found", isMatch(this.visibleText(this.items[index])));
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
    const [from, to] = [start, end].map(
      (byte) => new TextDecoder().decode(bytes.slice(0, byte)).length,
    );
    const range = rangeThrough(textNodesOf(row), from, to);
    const [box, frame] = [range, this.sizer].map((thing) => thing.getBoundingClientRect());
    const top = Number(row.dataset.index) * ROW_HEIGHT;
    this.expression.style.cssText = `left: ${box.left - frame.left}px; top: ${top}px; width: ${box.width}px`;
    this.expression.hidden = box.width === 0;
  }

  /** The row that best shows `aim`, if possible among those in view; or -1.
   * @param {Target} aim */
  rowFor(aim) {
    /** @type {((item: Item) => boolean)[]} */
    const [isOnLine, hasValue] = [
      (item) => isOfLine(item, aim.line),
      (item) => aim.value !== null && valuesIn(item.pieces).some((value) => isLit(value, aim)),
    ];
    /** @type {((item: Item) => boolean)[]} */
    const [hasBoth, hasChanged, isInstruction] = [
      (item) => isOnLine(item) && hasValue(item),
      (item) => isOnLine(item) && /added|removed/.test(item.className || ""),
      // A string that the line prints has its line too, and stands far above its code.
      (item) => isOnLine(item) && /^\s/.test(textOf(item.pieces)),
    ];
    const [top, bottom] = this.visibleRange();
    const { items, twin } = this;
    for (const test of this.isSource
      ? [isOnLine, hasValue]
      : [hasBoth, hasValue, hasChanged, isInstruction, isOnLine]) {
      /** @type {(item: Item, index: number) => boolean} */
      const fits = (item, index) => test(item) || (!!twin && test(twin.items[index]));
      const near = items
        .slice(top, Math.max(top + 1, bottom - 2))
        .findIndex((item, offset) => fits(item, top + offset));
      const index = near >= 0 ? top + near : items.findIndex(fits);
      if (index >= 0) return index;
    }
    return -1;
  }

  /** Scrolls to what is lit, unless some of it is in view.
   * @param {Listing | null} origin */
  revealTarget(origin = null) {
    const aim = target();
    const index = aim && !(origin && origin === this.twin) ? this.rowFor(aim) : -1;
    const [top, bottom] = this.visibleRange();
    if (index >= 0 && (index < top || index >= Math.max(top + 1, bottom - 2))) this.scrollTo(index);
  }

  /** The keyboard goes on from what was picked in another listing. */
  adoptPick() {
    const aim = pointer.pinned;
    if (!aim || this.items[this.cursor.index]?.line === aim.line) return;
    const index = this.rowFor(aim);
    if (index < 0) return;
    this.cursor = {
      index,
      word: valuesIn(this.items[index].pieces).findIndex((value) => isLit(value, aim)),
    };
    this.paint();
  }

  /** Puts a row a quarter of the way down.
   * @param {number} index */
  scrollTo(index) {
    const [top, bottom] = this.visibleRange();
    this.element.scrollTop = (index - Math.floor((bottom - top) / 4)) * ROW_HEIGHT;
    this.renderSoon();
  }

  /** Brings a row into view. One that is just outside comes in without a jump.
   * @param {number} index */
  reveal(index) {
    const [top, bottom] = this.visibleRange();
    if (index < top - 1 || index > bottom) return this.scrollTo(index);
    if (index < top || index === bottom)
      this.element.scrollTop += index < top ? -ROW_HEIGHT : ROW_HEIGHT;
    this.renderSoon();
  }

  /** Brings what the search has found in a row into view, sideways too.
   * @param {number} index */
  revealMatch(index) {
    if (index < 0) return;
    this.reveal(index);
    this.render();
    const row = this.window.querySelector(`[data-index="${index}"]`);
    const [nodes, query] = [row ? textNodesOf(row) : [], search.box.value.toLowerCase()];
    const text = nodes.map((node) => node.textContent).join("");
    const start = text.toLowerCase().indexOf(query);
    if (start < 0) return;
    const match = rangeThrough(nodes, start, start + query.length).getBoundingClientRect();
    const [{ left }, room] = [this.element.getBoundingClientRect(), this.element.clientWidth];
    if (match.left < left || match.right > left + room)
      this.element.scrollLeft += match.left - left - Math.max(0, room - match.width) / 2;
  }

  /** @type {(event: MouseEvent) => Target & {index: number} | null} */
  targetAt(event) {
    const element = /** @type {HTMLElement} */ (event.target);
    const row = element.closest(".row");
    if (!row) return null;
    const [index, { value }] = [Number(row.getAttribute("data-index")), element.dataset];
    return { index, ...this.targetOf(index, value ? Number(value) : null) };
  }

  /** A phi's whole row stands for it.
   * @type {(index: number, value: ValueId | null) => Target} */
  targetOf(index, value) {
    const { line, pieces } = this.items[index];
    const isPhi = !this.isSource && / = phi /i.test(textOf(pieces, false));
    return { line, value: value ?? (isPhi ? (valuesIn(pieces)[0] ?? null) : null) };
  }

  /** @param {MouseEvent} event */
  click(event) {
    const aim = this.targetAt(event);
    const word = /** @type {HTMLElement} */ (event.target);
    if (aim && word.matches(".block-name"))
      return this.followBlock(`${word.textContent}`, aim.index);
    this.cursor = { index: aim ? aim.index : -1, word: -1 };
    pin(aim, this);
    if (aim) this.onPick(aim.index);
  }

  /** Goes to a block of the function that has the row `from`, or else leaves that to the view.
   * @type {(name: string, from: number) => void} */
  followBlock(name, from) {
    const label = name.replace("%", "");
    const texts = this.items.map((item) => textOf(item.pieces));
    const titles = texts.slice(0, from + 1).map((text) => /^(define|# Machine) /.test(text));
    const start = titles.lastIndexOf(true);
    const index = texts.findIndex((text, own) => own > start && text.startsWith(`${label}:`));
    if (index >= 0) this.pick(index);
    else blockLinks.follow?.(label);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [top, bottom] = this.visibleRange();
    const { index, word } = this.cursor;
    const { pieces } = this.items[index] || { pieces: [] };
    const block = event.key === "Enter" && BLOCK_NAME.exec(textOf(pieces));
    if (block) return this.followBlock(block[0], index);
    // Beyond the row's values, too, the keys go on sideways.
    const side = { ArrowLeft: -1, ArrowRight: 1 }[event.key] || 0;
    const isBeyond = side < 0 ? word < 0 : index >= 0 && word + 1 >= valuesIn(pieces).length;
    if (side && !event.altKey && (event.shiftKey || isBeyond)) {
      this.element.scrollLeft += side * SIDEWAYS_STEP;
      return event.preventDefault();
    }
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

  /** Puts the cursor on a row, and leaves the pin where it is.
   * @param {number} index */
  select(index) {
    this.cursor = { index, word: -1 };
    this.reveal(index);
    this.paint();
    this.onPick(index);
  }

  /** Pins a row, and one of its values if `word` is not -1.
   * @type {(index: number, word?: number) => void} */
  pick(index, word = -1) {
    index = clamp(index, 0, this.items.length - 1);
    const values = valuesIn(this.items[index].pieces);
    word = clamp(word, -1, values.length - 1);
    this.cursor = { index, word };
    this.reveal(index);
    this.render();
    const words = this.window.querySelectorAll(`[data-index="${index}"] [data-value]`);
    words[word]?.scrollIntoView({ block: "nearest", inline: "nearest" });
    pin(this.targetOf(index, word < 0 ? null : values[word]), this);
    this.onPick(index);
  }
}
