// The control-flow graph and the dominator tree, with a block's frontier and loop.

/** @type {(main: HTMLElement, text: string) => void} */
function showNothing(main, text) {
  main.className = "empty";
  main.append(html("p", {}, [text]));
}

/** The blocks that `root` dominates, itself aside.
 * @type {(graph: Graph, root: number) => Set<number>} */
function dominatedBy({ blocks }, root) {
  /** @type {number[][]} */
  const children = blocks.map(() => []);
  blocks.forEach(({ dominator }, index) => dominator !== null && children[dominator].push(index));
  // A set's iteration also visits what is added on the way.
  const found = new Set(children[root]);
  for (const block of found) children[block].forEach((child) => found.add(child));
  return found;
}

/** Where the edges lead that leave `root` and the blocks that it dominates. In nested loops all
 * frontiers together are too large for the page, so the one that is shown is worked out here.
 * @type {(graph: Graph, root: number, dominated: Set<number>) => Set<number>} */
function frontierOf({ blocks, cfg }, root, dominated) {
  if (root !== 0 && blocks[root].dominator === null) return new Set();
  const leaving = cfg.edges.filter(
    ({ from, to }) => (from === root || dominated.has(from)) && !dominated.has(to),
  );
  return new Set(leaving.map(({ to }) => to).sort((a, b) => a - b));
}

/** @type {(graph: Graph, index: number, dominated: Set<number>, frontier: Set<number>) => HTMLElement} */
function blockFacts({ blocks, cfg }, index, dominated, frontier) {
  const { dominator, header, depth } = blocks[index];
  /** @type {(list: number[]) => string} */
  const labels = (list) =>
    list.length > 12
      ? `${list.length} blocks`
      : list.map((block) => blocks[block].label).join(", ") || "none";
  const loop =
    header === null
      ? "none"
      : `${header === index ? "this is its header" : `that of ${labels([header])}`}, at depth ${depth}`;
  return table(
    [],
    [
      ["Predecessors", labels(cfg.edges.filter(({ to }) => to === index).map(({ from }) => from))],
      ["Immediate dominator", labels(dominator === null ? [] : [dominator])],
      ["Strictly dominates", labels([...dominated])],
      ["Dominance frontier", labels([...frontier])],
      ["Loop", loop],
    ],
  );
}

/** @type {(main: HTMLElement, subject: FunctionData) => void} */
function graphView(main, { name, graph }) {
  if (!graph) return showNothing(main, `The IR passes have left nothing of ${name}.`);
  const facts = html("div", { class: "facts" });
  const listing = new Listing("The block's instructions", []);

  /** @param {number} index */
  const choose = (index) => {
    remember("block", index);
    const block = graph.blocks[index];
    const dominated = dominatedBy(graph, index);
    const frontier = frontierOf(graph, index, dominated);
    for (const drawing of drawings) {
      drawing.mark(
        index,
        (other) =>
          `${dominated.has(other) ? "dominated" : ""} ${frontier.has(other) ? "related" : ""}`,
      );
    }
    const title = html("h3", {}, [block.label]);
    facts.replaceChildren(title, blockFacts(graph, index, dominated, frontier));
    listing.show(block.insts.map(([, row]) => itemOf(row)));
  };

  const drawings = [new Drawing(graph, "cfg", choose), new Drawing(graph, "tree", choose)];
  const keys = [
    legend([
      ["loop", "a loop"],
      ["back", "its back edge"],
    ]),
    legend([
      ["current", "picked"],
      ["dominated", "it dominates"],
      ["related", "its frontier"],
    ]),
  ];
  const panes = ["Control-flow graph", "Dominator tree"].map((title, index) =>
    pane(
      title,
      [drawings[index].element, keys[index]],
      zoomButtons((factor) => drawings[index].zoom(factor)),
    ),
  );
  main.append(
    ...panes,
    pane("Block", [facts, listing.element], [html("small", {}, ["click one to pick it"])]),
  );
  drawings.forEach((drawing) => drawing.fit());
  choose(recall("block", graph.blocks.length));
}
