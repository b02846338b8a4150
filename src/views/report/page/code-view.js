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

/** @type {(countOf: (index: number) => number | null | undefined, scale?: Scale) => Listing} */
function sourceListing(countOf, scale = RUNS) {
  const comments = commentsOf(contents);
  const items = contents.source.map((row, index) => ({
    ...itemOf(row),
    count: countOf(index),
    comments: comments[index],
    className: index && placeOfLine(index + 1)[1] === 1 ? "next-file" : "",
  }));
  return new Listing("Source", items, { isSource: true, scale });
}

function countedSource() {
  const { run } = contents;
  const listing = sourceListing((index) => run?.lineCounts[index]?.[0]);
  return pane(
    "Source",
    [listing.element],
    [html("small", {}, [run ? "with how often each line ran" : ""])],
  );
}

/** A pane with a menu of the stages in one language.
 * @type {(title: string, isIr: boolean, tools: Child[]) => HTMLElement} */
function stagePane(title, isIr, tools) {
  const isOutline = lacks(["passes"]);
  const stages = contents.stages.filter((stage) => stage.isIr === isIr);
  // A pass that has changed nothing has the listing of the one before.
  /** @type {(index: number) => Item[]} */
  const items = (index) => {
    const listings = stages
      .slice(0, index + 1)
      .flatMap(({ listing }) => (listing ? [listing] : []));
    return listings[listings.length - 1].map(itemOf);
  };
  const key = title.toLowerCase();
  const usual = isIr ? stages.length - 1 : 0;
  const chosen = recall(key, stages.length, usual);
  const listing = new Listing(title, items(chosen));
  const names = stages.map(
    (stage) => `after ${stage.name}${stage.listing || isOutline ? "" : " (no change)"}`,
  );
  const choice = menu(`Stage of the ${title}`, names, chosen, (index) => {
    remember(key, index === usual ? null : index);
    if (isOutline) return redraw();
    listing.show(items(index));
    listing.revealTarget();
  });
  return pane(title, [listing.element], [...tools, choice]);
}

/** @param {HTMLElement} main */
function codeView(main) {
  const assembly = contents.assembly.map((row, index) => ({
    ...itemOf(row),
    count: contents.run?.assemblyCounts[index],
  }));
  const hint = html("small", {}, ["the margin gives the source line"]);
  main.append(
    ...(host.hasEditor ? [] : [countedSource()]),
    stagePane("IR", true, []),
    stagePane("MIR", false, [detailsSwitch()]),
    pane("Assembly", [new Listing("Assembly", assembly).element], [hint]),
  );
}
