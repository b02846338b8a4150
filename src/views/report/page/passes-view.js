// The pipeline with what each pass has changed, and one level beside another.

/** Of each kind, for one line and one pass. */
const MAX_NOTES = 200;

/** One stop for Tab, since there may be many. ↑ and ↓ choose.
 * @type {(buttons: HTMLElement[]) => HTMLElement} */
function choiceList(buttons) {
  const items = buttons.map((own) => html("li", {}, [fill(own, { tabindex: -1 }, [])]));
  const list = html("ol", { class: "choices", tabindex: 0 }, items);
  list.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = buttons[buttons.findIndex((own) => own.matches("[aria-current=true]")) + step];
    next?.click();
    next?.scrollIntoView({ block: "nearest" });
  });
  return list;
}

/** The latest listing before that of a stage.
 * @param {Stage} stage */
function listingBefore(stage) {
  const earlier = contents.stages.slice(0, contents.stages.indexOf(stage));
  return earlier.reverse().find(({ listing }) => listing)?.listing || [];
}

/** The source lines that have a red or a green row in a stage's diff. */
const linesChangedBy = cached((/** @type {Stage} */ stage) => {
  const { listing, alignment } = stage;
  const pairs = listing && alignment ? pairUp([listingBefore(stage), listing], alignment) : [];
  return linesIn(pairs.filter(differs).flatMap((pair) => pair.flatMap((row) => row ?? [])));
});

/** @type {(stage: Stage, line: number) => Child[]} */
function notesOnLine(stage, line) {
  if (!line)
    return [aside("Pick a line, here or in another view, to learn what each pass does to it.")];
  /** @type {(notes: Note[], className: string) => HTMLElement[]} */
  const told = (notes, className) =>
    notes
      .filter((note) => note[0] === line)
      .slice(0, MAX_NOTES)
      .map(([, subject, text]) =>
        html("p", { class: className }, [html("code", {}, [subject]), " ", text]),
      );
  const notes = [...told(stage.reasons, "reason"), ...told(stage.changes, "change")];
  const hasChanged = linesChangedBy(stage).has(line);
  return notes.length
    ? notes
    : [aside(hasChanged ? `${stage.summary}: see the rows above.` : "It leaves this line alone.")];
}

/** @param {HTMLElement} main */
function passesView(main) {
  const { stages } = contents;
  const [body, notes, tally] = [html("div", { class: "holder" }), prose(), html("small")];
  /** @type {(stage: Stage) => boolean} */
  const changesLine = (stage) => pinnedLine() > 0 && linesChangedBy(stage).has(pinnedLine());
  const likely = [
    disarmerOf(pinnedLine()),
    removerOf(pinnedLine()),
    stages.findIndex(changesLine),
    stages.findIndex((stage) => stage.alignment),
  ];
  let chosen = recall(
    "pass",
    stages.length,
    likely.find((index) => index >= 0),
  );

  const follow = () => {
    const marks = stages.map(changesLine);
    buttons.forEach((own, index) => own.classList.toggle("touches", marks[index]));
    tally.textContent = pinnedLine()
      ? `● ${marks.filter(Boolean).length} change ${nameOfLine(pinnedLine())}`
      : "";
    notes.replaceChildren(...notesOnLine(stages[chosen], pinnedLine()));
  };

  /** @param {number} index */
  const choose = (index) => {
    remember("pass", (chosen = index));
    markCurrent(buttons, index);
    pointer.listings.clear();
    const { name, listing, alignment } = stages[index];
    if (listing && alignment) {
      showDiff(
        body,
        [`Before ${name}`, `After ${name}`],
        [listingBefore(stages[index]), listing],
        alignment,
      );
    } else if (listing) {
      body.replaceChildren(
        pane("The IR before any pass", [new Listing(name, listing.map(itemOf)).element]),
      );
      lightUp(null, true);
    } else {
      body.replaceChildren(
        pane(name, [prose([html("p", {}, ["This pass has changed nothing in this program."])])]),
      );
    }
    follow();
  };

  const buttons = stages.map(({ name, summary, listing }, index) => {
    const element = button("", () => choose(index), {
      class: listing ? "" : "idle",
      "data-pass": name,
    });
    element.append(html("b", {}, [name]), html("small", {}, [listing ? summary : "No change"]));
    element.title = summary;
    return element;
  });
  main.append(
    pane("Pipeline", [choiceList(buttons)], [tally]),
    body,
    pane("What it does to the picked line", [notes]),
  );
  pointer.followers.add(follow);
  choose(chosen);
  buttons[chosen].scrollIntoView({ block: "center" });
}

/** @type {(levels: Level[]) => Child[]} */
function measureTables(levels) {
  const { measures } = levels[0];
  return [...new Set(measures.map(({ group }) => group))].flatMap((group) => {
    const rows = measures.flatMap((measure, index) =>
      measure.group === group
        ? [[measure.label, ...levels.map((level) => grouped(level.measures[index].value))]]
        : [],
    );
    return [html("h3", {}, [group]), table(["", ...levels.map((level) => level.name)], rows)];
  });
}

/** @param {HTMLElement} main */
function levelsView(main) {
  const { levels } = contents;
  const body = html("div", { class: "holder" });
  // Neighbouring levels come first.
  const choices = levels
    .flatMap((upper, high) =>
      upper.alignments.map((alignments, low) => ({
        lower: levels[low],
        upper,
        alignments,
        gap: high - low,
      })),
    )
    .sort((a, b) => a.gap - b.gap)
    .flatMap((pair) => ["IR", "Assembly"].map((language, kind) => ({ ...pair, language, kind })));

  /** @param {number} index */
  const choose = (index) => {
    remember("levels", index);
    markCurrent(buttons, index);
    pointer.listings.clear();
    const { lower, upper, alignments, language, kind } = choices[index];
    const titles = [lower, upper].map((level) => `${language} at ${level.name}`);
    showDiff(body, titles, [lower.listings[kind], upper.listings[kind]], alignments[kind]);
  };

  const buttons = choices.map(({ lower, upper, language }, index) =>
    button(`${language} at ${lower.name} and ${upper.name}`, () => choose(index)),
  );
  main.append(pane("Levels", [choiceList(buttons), prose(measureTables(levels))]), body);
  choose(recall("levels", choices.length));
}
