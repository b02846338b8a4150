// Which loops are shared among the lanes, and how many lanes do useful work on each line.

const WAVE_LANES = 32;

/** @type {(story: LoopStory) => HTMLElement} */
function loopStory({ function: name, line, isShared, verdict, details, uniform, varying }) {
  const place = button(`${nameOfLine(line, "Line ")} in ${name}`, () =>
    pin({ line, value: null }, null),
  );
  /** @type {(kind: string, values: string[]) => Child[][]} */
  const row = (kind, values) => {
    const words = values.map((value) => html("code", {}, [value]));
    return words.length ? [[kind, html("span", { class: kind }, words)]] : [];
  };
  return html("article", { class: isShared ? "loop shared" : "loop" }, [
    html("p", {}, [place, " ", ...withLinks(verdict)]),
    ...details.map((detail) => html("p", { class: "purpose" }, withLinks(detail))),
    table([], [...row("uniform", uniform), ...row("varying", varying)]),
  ]);
}

/** @param {HTMLElement} main */
function lanesView(main) {
  const { run, loops } = contents;
  if (!loops) return showNothing(main, "Loops are shared only at -O3.");
  const listing = sourceListing((index) => run?.lineLanes[index], {
    most: WAVE_LANES,
    spell: (lanes) => lanes.toFixed(1),
  });
  const hint = run?.stats
    ? `with the lanes whose results are kept, of ${WAVE_LANES}, in the mean`
    : "";
  const [introduction, stories] = loops;
  main.append(
    pane("Source", [listing.element], [html("small", {}, [hint])]),
    pane("Loops", [
      prose([
        aside(stories.length ? introduction : "There are no loops."),
        ...stories.map(loopStory),
      ]),
    ]),
  );
}
