// The pipeline with what each pass has changed, and one level beside another.

/** @type {(buttons: HTMLElement[]) => HTMLElement} */
function choiceList(buttons) {
  return html(
    "ol",
    { class: "choices" },
    buttons.map((own) => html("li", {}, [own])),
  );
}

/** @param {HTMLElement} main */
function passesView(main) {
  const { stages } = contents;
  const body = html("div", { class: "holder" });

  /** @param {number} index */
  const choose = (index) => {
    remember("pass", index);
    markCurrent(buttons, index);
    pointer.listings.clear();
    const { name, listing, alignment } = stages[index];
    const before = stages
      .slice(0, index)
      .reverse()
      .find((stage) => stage.listing);
    if (listing && alignment && before && before.listing) {
      showDiff(body, [`Before ${name}`, `After ${name}`], [before.listing, listing], alignment);
    } else if (listing) {
      body.replaceChildren(
        pane("The IR before any pass", [new Listing(name, listing.map(itemOf)).element]),
      );
    } else {
      body.replaceChildren(
        pane(name, [prose([html("p", {}, ["This pass has changed nothing in this program."])])]),
      );
    }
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
  main.append(pane("Pipeline", [choiceList(buttons)]), body);
  const chosen = recall(
    "pass",
    stages.length,
    stages.findIndex((stage) => stage.alignment),
  );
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
  const choices = levels
    .slice(1)
    .flatMap((upper, index) =>
      ["IR", "Assembly"].map((language, kind) => ({ lower: levels[index], upper, language, kind })),
    );

  /** @param {number} index */
  const choose = (index) => {
    remember("levels", index);
    markCurrent(buttons, index);
    pointer.listings.clear();
    const { lower, upper, language, kind } = choices[index];
    const titles = [lower, upper].map((level) => `${language} at ${level.name}`);
    showDiff(
      body,
      titles,
      [lower.listings[kind], upper.listings[kind]],
      upper.alignments ? upper.alignments[kind] : [],
    );
  };

  const buttons = choices.map(({ lower, upper, language }, index) =>
    button(`${language} at ${lower.name} and ${upper.name}`, () => choose(index)),
  );
  main.append(pane("Levels", [choiceList(buttons), prose(measureTables(levels))]), body);
  choose(recall("levels", choices.length));
}
