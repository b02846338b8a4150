// Source, IR, MIR and assembly, linked.

/** The switch for what a first reading of MIR can skip. */
function detailsSwitch() {
  const { classList } = document.body;
  const element = checkbox("MIR in full", classList.contains("in-full"), (isOn) =>
    classList.toggle("in-full", isOn),
  );
  element.title = "Show flags, implicit operands and memory operands";
  return element;
}

function sourceListing() {
  const { run } = contents;
  const items = contents.source.map((row, index) => {
    const counts = run && run.lineCounts[index];
    return { ...itemOf(row), count: counts && counts[0] };
  });
  return new Listing("Source", items, { isSource: true });
}

/** A pane with a menu of the stages in one language.
 * @type {(title: string, isIr: boolean, tools: Child[]) => HTMLElement} */
function stagePane(title, isIr, tools) {
  const stages = contents.stages.filter((stage) => stage.listing && stage.isIr === isIr);
  /** @type {(index: number) => Item[]} */
  const items = (index) => (stages[index].listing || []).map(itemOf);
  const key = title.toLowerCase();
  const chosen = recall(key, stages.length, isIr ? stages.length - 1 : 0);
  const listing = new Listing(title, items(chosen));
  const names = stages.map((stage) => `after ${stage.name}`);
  const choice = menu(`Stage of the ${title}`, names, chosen, (index) => {
    remember(key, index);
    listing.show(items(index));
    listing.revealTarget();
  });
  return pane(title, [listing.element], [...tools, choice]);
}

/** @param {HTMLElement} main */
function codeView(main) {
  const { run } = contents;
  const assembly = contents.assembly.map((row, index) => ({
    ...itemOf(row),
    count: run && run.assemblyCounts[index],
  }));
  /** @type {(text: string) => Child[]} */
  const hint = (text) => [html("small", {}, [text])];
  main.append(
    pane("Source", [sourceListing().element], hint(run ? "with how often each line ran" : "")),
    stagePane("IR", true, []),
    stagePane("MIR", false, [detailsSwitch()]),
    pane(
      "Assembly",
      [new Listing("Assembly", assembly).element],
      hint("the margin gives the source line"),
    ),
  );
}
