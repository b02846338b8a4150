// The control-flow graph and the dominator tree, with a block's frontier and loop.

const MAX_LABELS = 12;

/** @type {(block: Block, line: number) => boolean} */
function hasLine({ insts }, line) {
  return line > 0 && insts.some(([, row]) => contents.rows[row][0] === line);
}

/** The first block that computes something of a line, or else only mentions it; or -1.
 * @type {(graph: Graph, line: number) => number} */
function blockOfLine({ blocks }, line) {
  const index = blocks.findIndex(
    (block) =>
      hasLine(block, line) && block.lines && block.lines[0] <= line && line <= block.lines[1],
  );
  return index >= 0 ? index : blocks.findIndex((block) => hasLine(block, line));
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

/** @type {(graph: Graph, index: number, dominated: Set<number>, frontier: Set<number>, choose: (block: number) => void) => HTMLElement} */
function blockFacts({ blocks, cfg }, index, dominated, frontier, choose) {
  const { dominator, header, depth } = blocks[index];
  /** @type {(list: number[], before?: string, after?: string) => Child} */
  const labels = (list, before = "", after = "") => {
    const links = list
      .slice(0, MAX_LABELS)
      .flatMap((block) => [", ", link(blocks[block].label, () => choose(block))]);
    const more = list.length > MAX_LABELS ? ` and ${list.length - MAX_LABELS} more` : "";
    return list.length ? html("span", {}, [before, ...links.slice(1), more, after]) : "none";
  };
  const loop =
    header === index
      ? `this is its header, at depth ${depth}`
      : labels(header === null ? [] : [header], "that of ", `, at depth ${depth}`);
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
          `${dominated.has(other) ? "dominated" : ""} ${frontier.has(other) ? "related" : ""} ${hasLine(graph.blocks[other], pinnedLine()) ? "on-line" : ""}`,
      );
    }
    const hadFocus = facts.contains(document.activeElement);
    const title = html("h3", {}, [block.label]);
    facts.replaceChildren(title, blockFacts(graph, index, dominated, frontier, choose));
    listing.show(block.insts.map(([, row]) => itemOf(row)));
    // The link that was followed has gone.
    if (hadFocus) listing.element.focus();
  };

  const drawings = [new Drawing(graph, "cfg", choose), new Drawing(graph, "tree", choose)];
  const keys = [
    legend([
      ["loop", "a loop"],
      ["back", "its back edge"],
      ["on-line", "has the picked line"],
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
  choose(recall("block", graph.blocks.length, Math.max(0, blockOfLine(graph, pinnedLine()))));

  /** @param {number} index */
  const chooseIfFound = (index) => index >= 0 && choose(index);
  blockLinks.follow = (name) =>
    chooseIfFound(graph.blocks.findIndex(({ label }) => label === name));
  pointer.followers.add((origin) => origin || chooseIfFound(blockOfLine(graph, pinnedLine())));
  // The listing has one block, and a search should go through all.
  search.scopes.clear();
  search.scopes.add({
    texts: () =>
      graph.blocks.map((block) =>
        [`${block.label}:`, sourceOf(block), ...block.insts.map(([, row]) => rowText(row))].join(
          "\n",
        ),
      ),
    show: (index) => {
      choose(index);
      listing.revealMatch(listing.items.findIndex((item) => isMatch(listing.visibleText(item))));
    },
  });
}
