// Mem2Reg, step by step. The state at a step is made afresh from the changes up to it, so going
// back needs no undoing.

/** The tables that each phase works with. */
const PHASE_TABLES = [
  [],
  ["defined_list", "new_value", "forward_list", "delete_list"],
  ["globals, defined_in_block", "frontiers"],
  ["defined_var"],
  ["value_status", "defined_var"],
  [],
];
/** A longer table shows the entries around the one that has changed last. */
const MAX_ENTRIES = 12;
const MAX_STACK_DEPTH = 4;

class Replay {
  /** @param {Step[]} steps */
  constructor(steps) {
    /** @type {Set<number>} */
    this.deleted = new Set();
    /** @type {Map<string, string>} */
    this.replacements = new Map();
    /** By block and then by instruction.
     * @type {Map<number, Map<number, {variable: string, text: string}>>} */
    this.phis = new Map();
    /** @type {Map<string, {entries: Map<string, string[]>, latest: string}>} */
    this.tables = new Map();
    /** The blocks that the walk has entered and not yet left.
     * @type {Set<number>} */
    this.path = new Set();
    for (const step of steps) step.changes.forEach((change) => this.apply(change));
  }

  /** @param {Change} change */
  apply(change) {
    switch (change.kind) {
      case "delete":
        return this.deleted.add(change.inst);
      case "replace":
        return this.replacements.set(change.name, change.value);
      case "enter":
        return this.path.add(change.block);
      case "leave":
        return this.path.delete(change.block);
      case "clear":
        return this.tables.delete(change.table);
      case "phi": {
        const phis = this.phis.get(change.block) || new Map();
        const text = (phis.has(change.inst) ? phis.get(change.inst).text : "") + change.text;
        return this.phis.set(
          change.block,
          phis.set(change.inst, { variable: change.variable, text }),
        );
      }
      default: {
        const { entries } = this.table(change.table);
        const values = (change.kind !== "set" && entries.get(change.key)) || [];
        if (change.kind === "pop") values.pop();
        else values.push(change.value);
        return this.tables.set(change.table, {
          entries: entries.set(change.key, values),
          latest: change.key,
        });
      }
    }
  }

  /** @type {(name: string) => {entries: Map<string, string[]>, latest: string}} */
  table(name) {
    return this.tables.get(name) || { entries: new Map(), latest: "" };
  }

  /** In the order in which they stand in the block: the newest first.
   * @param {number} block */
  phisOf(block) {
    return [...(this.phis.get(block) || [])].reverse();
  }

  /** @param {string} name */
  resolve(name) {
    for (let next = this.replacements.get(name); next; next = this.replacements.get(name))
      name = next;
    return name;
  }
}

/** The function at a step, and the row that the step is about.
 * @type {(graph: Graph, replay: Replay, step: Step) => {items: Item[], index: number}} */
function codeAtStep(graph, replay, step) {
  /** @type {Item[]} */
  const items = [];
  let index = -1;
  /** @param {string} name */
  const respell = (name) => replay.resolve(name);
  /** @type {(item: Item, isCurrent: boolean, className: string) => void} */
  const add = (item, isCurrent, className) => {
    if (isCurrent) index = items.length;
    items.push({ ...item, className: isCurrent ? `${className} current` : className });
  };
  graph.blocks.forEach(({ label, insts }, block) => {
    add({ line: 0, pieces: [`${label}:`] }, step.inst === null && step.block === block, "");
    for (const [id, { variable, text }] of replay.phisOf(block)) {
      add({ line: 0, pieces: [`  ${text}  ; ${variable}`] }, id === step.inst, "added");
    }
    for (const [id, row] of insts) {
      if (replay.deleted.has(id)) add(itemOf(row), id === step.inst, "deleted");
      else add({ ...itemOf(row), respell }, id === step.inst, "");
    }
  });
  return { items, index };
}

/** @type {(replay: Replay, step: Step) => Child[]} */
function tablesAtStep(replay, step) {
  return PHASE_TABLES[step.phase].flatMap((name) => {
    const { entries, latest } = replay.table(name);
    const touched = new Set(
      step.changes.map((change) => ("key" in change && change.table === name ? change.key : "")),
    );
    const all = [...entries];
    const first = clamp(
      all.findIndex(([key]) => key === latest) - 4,
      0,
      Math.max(0, all.length - MAX_ENTRIES),
    );
    const rows = all.slice(first, first + MAX_ENTRIES).map(([key, values]) => {
      const shown =
        values.length > MAX_STACK_DEPTH ? ["…", ...values.slice(1 - MAX_STACK_DEPTH)] : values;
      const cells = shown.map((value) =>
        html("span", { class: name === "value_status" ? "cell" : "entry" }, [value]),
      );
      return [html(touched.has(key) ? "mark" : "span", {}, [key]), html("div", {}, cells)];
    });
    const note =
      all.length > rows.length ? `${rows.length} of ${all.length}` : rows.length ? "" : "empty";
    return [html("h3", {}, [name, html("small", {}, [note])]), table([], rows)];
  });
}

/** @type {(main: HTMLElement, subject: FunctionData) => void} */
function mem2regView(main, { name, mem2reg }) {
  if (contents.replaced.includes("mem2reg"))
    return showNothing(main, "A command has replaced Mem2Reg. The view Passes shows its work.");
  if (!mem2reg || !mem2reg[1].length)
    return showNothing(main, `Mem2Reg has nothing to do in ${name}.`);
  const [graph, steps] = mem2reg;
  let current = recall("step", steps.length);

  /** A phi leads to the step that has placed it.
   * @param {number} index */
  const onPick = (index) => {
    const [, name] = /^ {2}(\S+) = phi /.exec(textOf(listing.items[index].pieces)) || [];
    const placing = name ? stepThatPlaces(steps, name) : -1;
    reason.replaceChildren(
      ...(placing < 0
        ? []
        : [
            html("code", {}, [name]),
            " is ",
            ...withLinks(steps[placing].note),
            ". ",
            link("Go to that step", () => go(placing)),
          ]),
    );
  };
  const listing = new Listing("The function at this step", [], { onPick });
  const reason = html("p", { class: "phi-reason", "aria-live": "polite" });
  const narration = html("p", { class: "narration", "aria-live": "polite" });
  const [notes, counter, holder] = [
    prose(),
    html("span", { class: "counter" }),
    html("div", { class: "holder" }),
  ];
  const slider = html("input", {
    type: "range",
    min: 0,
    max: steps.length - 1,
    "aria-label": "Step",
  });
  slider.addEventListener("input", () => go(Number(slider.value)));
  const phases = contents.phases.map(([phase], index) => {
    const first = steps.findIndex((step) => step.phase === index);
    return button(
      index ? `${index} ${phase}` : "Variables",
      () => go(first),
      first < 0 ? { disabled: "" } : {},
    );
  });

  /** Goes to the next step that is about `block`.
   * @param {number} block */
  const seek = (block) => {
    const next = steps.findIndex((step, index) => index > current && step.block === block);
    const found = next >= 0 ? next : steps.findIndex((step) => step.block === block);
    if (found >= 0) go(found);
    drawing.current = block;
  };
  let drawing = new Drawing(graph, "cfg", seek);
  /** @param {number} kind */
  const changeDrawing = (kind) => {
    drawing = new Drawing(graph, kind ? "tree" : "cfg", seek);
    holder.replaceChildren(drawing.element);
    drawing.fit();
    go(current);
  };

  /** @param {number} index */
  const go = (index) => {
    current = clamp(index, 0, steps.length - 1);
    remember("step", current);
    const [step, replay] = [steps[current], new Replay(steps.slice(0, current + 1))];
    slider.value = `${current}`;
    counter.textContent = `${current + 1} of ${steps.length}`;
    markCurrent(phases, step.phase);
    narration.replaceChildren(html("code", {}, [step.subject]), " ", ...withLinks(step.note));
    reason.replaceChildren();
    notes.replaceChildren(aside(contents.phases[step.phase][1]), ...tablesAtStep(replay, step));

    const changed = notes.querySelector("mark");
    if (changed) changed.scrollIntoView({ block: "nearest" });

    const related = new Set(step.related);
    drawing.mark(
      step.block,
      (block) =>
        `${related.has(block) ? "related" : ""} ${replay.path.has(block) ? "dominated" : ""}`,
    );
    drawing.showPhis((block) => replay.phisOf(block).map(([, phi]) => phi.variable));
    const code = codeAtStep(graph, replay, step);
    listing.show(code.items);
    if (code.index >= 0) listing.reveal(code.index);
  };

  const controls = html("div", { class: "controls" }, [
    button("← Back", () => go(current - 1), { id: "back" }),
    button("Next →", () => go(current + 1), { id: "next" }),
    slider,
    counter,
    html("div", { class: "phases", role: "group", "aria-label": "Phases" }, phases),
  ]);
  const keys = legend([
    ["current", "this step"],
    ["related", "involved"],
    ["dominated", "on the walk's path"],
    ["loop", "a loop"],
  ]);
  const tools = [
    menu("Drawing", ["control flow", "dominator tree"], 0, changeDrawing),
    ...zoomButtons((factor) => drawing.zoom(factor)),
  ];
  main.append(
    html("div", { class: "stepper" }, [controls, narration]),
    pane("Graph", [holder, keys], tools),
    pane("IR", [listing.element, reason], [html("small", {}, ["← and → step"])]),
    pane("Tables", [notes]),
  );
  blockLinks.follow = (name) => {
    const block = graph.blocks.findIndex(({ label }) => label === name);
    if (block >= 0) seek(block);
  };
  holder.append(drawing.element);
  drawing.fit();
  go(current);
  searchElements(notes, "tr");

  // Elsewhere on the page these keys have other uses. Here they always step.
  viewKeys.set("ArrowLeft", () => go(current - 1)).set("ArrowRight", () => go(current + 1));
}
