// Shows a control-flow graph or a dominator tree, as the compiler has laid it out.

const MIN_FITTED_SCALE = 0.75;
const CAPTION_LENGTH = 22;

/** The block's first source line, or else its branch.
 * @type {(block: Block) => string} */
function sourceOf({ lines, insts }) {
  const source = lines ? rowText(contents.source[lines[0] - 1]) : "";
  return (/\w/.test(source) ? source : rowText(insts[insts.length - 1][1])).trim();
}

/** @param {Block} block */
function linesOf({ lines }) {
  if (!lines) return "";
  const [[file], [lastFile, last]] = lines.map(placeOfLine);
  const isRange = lines[0] < lines[1] && file === lastFile;
  return isRange ? `${nameOfLine(lines[0], "")}–${last}` : nameOfLine(lines[0]);
}

/** @type {(points: number[][]) => Rectangle} */
function bounds(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

class Drawing {
  /**
   * @param {Graph} graph
   * @param {"cfg" | "tree"} kind
   * @param {(block: number) => void} onPick
   */
  constructor(graph, kind, onPick) {
    this.graph = graph;
    this.layout = graph[kind];
    this.scale = 1;
    this.current = 0;
    /** The second line of each block.
     * @type {SVGTextElement[]} */
    this.captions = [];
    this.nodes = graph.blocks.map((block, index) =>
      this.node(block, this.layout.nodes[index], kind),
    );
    this.nodes.forEach((node, index) => node.addEventListener("click", () => onPick(index)));
    this.edges = this.layout.edges.map((edge) => this.edge(edge, kind));
    const frames = this.layout.loops.map(([, frame]) =>
      svg("rect", { ...frame, class: "loop", rx: 8 }),
    );
    /** From the back to the front. Only those in view are on the page.
     * @type {{part: SVGElement, box: Rectangle}[]} */
    this.parts = [
      ...frames.map((part, index) => ({ part, box: this.layout.loops[index][1] })),
      ...this.edges.map((part, index) => ({ part, box: bounds(this.layout.edges[index].points) })),
      ...this.nodes.map((part, index) => ({ part, box: this.layout.nodes[index] })),
    ];
    this.picture = svg("svg", { viewBox: `0 0 ${this.layout.size.join(" ")}` });

    const label = `${kind === "cfg" ? "Control-flow graph" : "Dominator tree"}; ↑ and ↓ pick a block`;
    this.element = html(
      "div",
      { class: `drawing ${kind}`, tabindex: 0, role: "group", "aria-label": label },
      [this.picture],
    );
    this.element.addEventListener("scroll", () => this.render());
    new ResizeObserver(() => this.render()).observe(this.element);
    const { nodes } = this.layout;
    const order = nodes
      .map((_, index) => index)
      .sort((a, b) => nodes[a].y - nodes[b].y || nodes[a].x - nodes[b].x);
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      const next = order.indexOf(this.current) + (event.key === "ArrowUp" ? -1 : 1);
      onPick(order[clamp(next, 0, order.length - 1)]);
    });
  }

  /** @type {(block: Block, box: Rectangle, kind: string) => SVGElement} */
  node(block, { x, y, width, height }, kind) {
    const parts = [
      svg("title", {}, [`${block.label}\n${sourceOf(block)}`]),
      svg("rect", { width, height, rx: 5 }),
      svg("text", { class: "name", x: 6, y: 16 }, [shortened(block.label, 11)]),
    ];
    if (kind === "cfg") {
      const caption = svg("text", { class: "caption", x: 6, y: 33 }, [
        shortened(sourceOf(block), CAPTION_LENGTH),
      ]);
      parts.push(svg("text", { class: "lines", x: width - 6, y: 16 }, [linesOf(block)]), caption);
      this.captions.push(caption);
    }
    return svg(
      "g",
      { class: "node", transform: `translate(${x} ${y})`, "data-label": block.label },
      parts,
    );
  }

  /** @type {(edge: Layout["edges"][0], kind: string) => SVGElement} */
  edge({ points, label, isBack }, kind) {
    const [[startX, startY], [endX, endY]] = [points[0], points[points.length - 1]];
    /** @type {SVGElement[]} */
    const parts = [svg("polyline", { points: points.join(" ") })];
    if (kind === "cfg") parts.push(svg("path", { d: `M${endX} ${endY}l-4 -7h8z` }));
    if (label) parts.push(svg("text", { x: startX + 3, y: startY + 11 }, [label]));
    return svg("g", { class: isBack ? "edge back" : "edge" }, parts);
  }

  /** Call this once the drawing is on the page. */
  fit() {
    this.scale = 1;
    this.zoom(clamp((this.element.clientWidth - 16) / this.layout.size[0], MIN_FITTED_SCALE, 1));
  }

  /** @param {number} factor */
  zoom(factor) {
    this.scale = clamp(this.scale * factor, 0.15, 3);
    const [width, height] = this.layout.size.map((length) => length * this.scale);
    fill(this.picture, { width, height }, []);
    this.reveal();
  }

  /** Gives each block the classes that `classesOf` names, and scrolls to `current`.
   * @type {(current: number | null, classesOf: (block: number) => string) => void} */
  mark(current, classesOf) {
    this.nodes.forEach((node, index) => {
      const classes = `node ${index === current ? "current" : ""} ${classesOf(index)}`;
      if (node.getAttribute("class") !== classes) node.setAttribute("class", classes);
    });
    this.layout.edges.forEach(({ from, to }, index) =>
      this.edges[index].classList.toggle("near", from === current || to === current),
    );
    if (current === null) return;
    this.current = current;
    this.reveal();
  }

  reveal() {
    const { element, scale } = this;
    const { x, y, width, height } = this.layout.nodes[this.current];
    /** @type {(scroll: number, room: number, start: number, length: number) => number} */
    const shift = (scroll, room, start, length) =>
      start < scroll || start + length > scroll + room ? start + (length - room) / 2 : scroll;
    element.scrollTo(
      shift(element.scrollLeft, element.clientWidth, x * scale, width * scale),
      shift(element.scrollTop, element.clientHeight, y * scale, height * scale),
    );
    this.render();
  }

  render() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
    /** @type {(start: number, length: number, scroll: number, room: number) => boolean} */
    const isNear = (start, length, scroll, room) =>
      (start + length) * this.scale > scroll - room / 2 && start * this.scale < scroll + 1.5 * room;
    const near = this.parts.filter(
      ({ box }) =>
        isNear(box.x, box.width, scrollLeft, clientWidth) &&
        isNear(box.y, box.height, scrollTop, clientHeight),
    );
    const shown = this.picture.children;
    if (near.length === shown.length && near.every(({ part }, index) => part === shown[index]))
      return;
    this.picture.replaceChildren();
    fill(
      this.picture,
      {},
      near.map(({ part }) => part),
    );
  }

  /** Writes each block's phis in place of its source.
   * @param {(block: number) => string[]} variablesOf */
  showPhis(variablesOf) {
    this.captions.forEach((caption, index) => {
      const variables = variablesOf(index);
      const whole = variables.length
        ? `φ ${variables.join(", ")}`
        : sourceOf(this.graph.blocks[index]);
      const text = shortened(whole, CAPTION_LENGTH);
      if (caption.textContent !== text) caption.textContent = text;
      caption.classList.toggle("phis", variables.length > 0);
    });
  }
}
