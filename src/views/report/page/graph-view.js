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

/** @type {(graph: Graph, index: number, dominated: Set<number>) => HTMLElement} */
function blockFacts({ blocks, cfg }, index, dominated) {
  const { dominator, frontier, header, depth } = blocks[index];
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
      ["Dominance frontier", labels(frontier)],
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
    const [dominated, frontier] = [dominatedBy(graph, index), new Set(block.frontier)];
    for (const drawing of drawings) {
      drawing.mark(
        index,
        (other) =>
          `${dominated.has(other) ? "dominated" : ""} ${frontier.has(other) ? "related" : ""}`,
      );
    }
    facts.replaceChildren(html("h3", {}, [block.label]), blockFacts(graph, index, dominated));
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
